{#-
    The predictions whose evidence can differ from that at the load `since_load_id`, and the unchanged ones that compete
    with them for an outcome. One row for each label, prediction and interval between its amendments.
-#}
{% macro select_changed_predictions(label_config, source_config, batch) -%}
{%- set config, since = batch.config, batch.since_load_id -%}
{%- set columns = labelclock.list_prediction_columns(config) -%}
{%- set predictions = labelclock.select_prediction_intervals(config, columns + ['load_id']) -%}
{%- set versions = labelclock.select_outcome_versions(batch.sources.feeds, config.load) -%}
{%- set attributions = batch.attributions -%}
{%- set is_amended = config.sets | selectattr('has_amendments') | list != [] -%}
{%- set has_changed_ids = 'linked' in attributions or is_amended or config.step_counts != [1] -%}
with labels as (
    select evaluation_index, set_index, attribution in ('last', 'first') as has_rivals, dependency_seconds, is_unbounded
    from {{ label_config }} as label_config
    where step_index = step_count
),

-- A new version also ends the one before it, which may have had another key.
changed_keys as (
    select evaluation_index, is_linked, case when is_linked then prediction_id else entity end as match_key, occurred_at
    from ({{ versions }}) as versions
    inner join (
        select distinct evaluation_index, feed_index, attribution = 'linked' as is_linked from {{ source_config }} as source_config
    ) as sources on versions.feed_index = sources.feed_index
    where outcome_id in (select outcome_id from ({{ versions }}) as new_versions where load_id > {{ since }})
),

{% if has_changed_ids -%}
changed_ids as (
    select evaluation_index, match_key as prediction_id from changed_keys where is_linked
    {%- if is_amended %}
    union all
    select evaluation_index, prediction_id
    from {{ labelclock.stored('prediction_amendments') }} as amendments
    cross join labels
    where load_id > {{ since }}
    {%- endif %}
    {%- if config.step_counts != [1] %}
    union all
    select evaluation_index, prediction_id
    from {{ batch.table }} as evidence
    inner join {{ label_config }} as label_config on evidence.cache_key = label_config.label_key
    where step_index < step_count and load_id > {{ since }}
    {%- endif %}
),
{%- endif %}

changed_by_id as (
    select evaluation_index, predictions.*
    from ({{ predictions }}) as predictions
    inner join labels on predictions.set_index = labels.set_index
    where load_id > {{ since }}
    {%- if has_changed_ids %}
    union all
    select labels.evaluation_index, predictions.*
    from ({{ predictions }}) as predictions
    inner join changed_ids on predictions.prediction_id = changed_ids.prediction_id
    inner join labels on changed_ids.evaluation_index = labels.evaluation_index and predictions.set_index = labels.set_index
    {%- endif %}
),

{% if attributions != ['linked'] -%}
-- A prediction can take an outcome from a rival, unless no outcome of its entity is as late.
changed_entities as (
    select
        labels.evaluation_index,
        set_index,
        entity,
        {{ labelclock.add_interval('min(changed_at)', '-dependency_seconds', 'second') }} as changed_from,
        -- The rivals of the earliest changed prediction lie up to one more path before it.
        {{ labelclock.add_interval('min(changed_at)', 'case when has_rivals and not is_unbounded then -2 else -1 end * dependency_seconds', 'second') }}
            as context_from
    from (
        select evaluation_index, match_key as entity, occurred_at as changed_at from changed_keys where not is_linked
        {%- if 'last' in attributions or 'first' in attributions %}
        union all
        select labels.evaluation_index, changed_by_id.entity, predicted_at
        from changed_by_id
        inner join labels on changed_by_id.evaluation_index = labels.evaluation_index
        inner join (
            select entity, max(occurred_at) as last_occurred_at
            from ({{ versions }}) as versions
            where entity in (select entity from changed_by_id)
            group by entity
        ) as outcomes on changed_by_id.entity = outcomes.entity
        where has_rivals and (last_occurred_at >= predicted_at or is_unbounded)
        {%- endif %}
    ) as changes
    inner join labels on changes.evaluation_index = labels.evaluation_index
    group by labels.evaluation_index, set_index, entity, has_rivals, dependency_seconds, is_unbounded
),
{%- endif %}

affected as (
    select changed_by_id.*, true as is_changed from changed_by_id
    {%- if attributions != ['linked'] %}
    union all
    select evaluation_index, predictions.*, predicted_at >= changed_from
    from ({{ predictions }}) as predictions
    inner join changed_entities
        on predictions.entity = changed_entities.entity and predictions.set_index = changed_entities.set_index
            and predicted_at >= context_from
    {%- endif %}
)

select evaluation_index, {{ columns | join(', ') }}, valid_from, valid_to, bool_or(is_changed) as is_changed
from affected
group by evaluation_index, {{ columns | join(', ') }}, valid_from, valid_to
{%- endmacro %}


{#- The predictions of each label of a batch: all, or the `changed` ones. At one cutoff, each is valid throughout. -#}
{% macro select_batch_predictions(changed, label_config, batch) -%}
    {%- set config, columns = batch.config, labelclock.list_prediction_columns(batch.config) -%}
    {%- if batch.is_incremental -%}
    select evaluation_index, {{ columns | join(', ') }}, valid_from, valid_to from {{ changed }} as changed
    {%- else -%}
    select
        evaluation_index, {{ columns | join(', ') }},
        {%- if batch.is_temporal %}
        valid_from, valid_to
    from ({{ labelclock.select_prediction_intervals(config, columns) }}) as predictions
        {%- else %}
        {{ labelclock.get_min_time() }} as valid_from, {{ labelclock.get_max_time() }} as valid_to
    from ({{ labelclock.select_predictions_at_cutoff(config, columns) }}) as predictions
        {%- endif %}
    inner join {{ label_config }} as label_config on predictions.set_index = label_config.set_index
    where step_index = step_count
    {%- endif -%}
{%- endmacro %}
