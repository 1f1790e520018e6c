{#-
    The predictions whose row of `labels` can differ between an `earlier` load_id and cutoff and those of `config`, other than
    by the passing of time, and those that meet `condition`. Rows without `is_changed` only compete with those for an outcome.
    A prediction can come more than once. This uses the ledgers alone, so that the guards need not trust the evidence.
-#}
{% macro select_changed_rows(config, sources, earlier, condition='false') -%}
{%- set load = config.load -%}
{%- set cutoffs = [earlier.cutoff, load.cutoff] | sort -%}
{%- set is_between = 'between ' ~ labelclock.time_literal(cutoffs[0]) ~ ' and ' ~ labelclock.time_literal(cutoffs[1]) -%}
{%- set predictions = labelclock.select_predictions_at_cutoff(config, ['prediction_id', 'entity', 'predicted_at', 'load_id']) -%}
{%- set versions = labelclock.select_outcome_versions(sources.feeds, load) -%}
{%- set amendments = labelclock.stored('prediction_amendments') -%}
{%- set dependency_seconds = labelclock.get_dependency_seconds(config) -%}
{%- set has_entities = config.steps | selectattr('needs_entity') | list != [] -%}
{%- set has_links = sources.records | selectattr('attribution', 'eq', 'linked') | list != [] -%}
-- A new version also ends the one before it, which may have had another key.
with changed_versions as (
    select prediction_id, entity, occurred_at
    from ({{ versions }}) as versions
    where outcome_id in (
        select outcome_id from ({{ versions }}) as versions
        where load_id > {{ earlier.load_id }} or known_at {{ is_between }} or occurred_at {{ is_between }}
    )
),

changed_predictions as (
    {%- for selection in ['load_id > ' ~ earlier.load_id, 'predicted_at ' ~ is_between, condition] %}
    select set_index, prediction_id, entity, predicted_at from ({{ predictions }}) as predictions where {{ selection }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
    {%- if has_links or load.amendment_count %}
    union all
    select set_index, prediction_id, entity, predicted_at
    from ({{ predictions }}) as predictions
    where prediction_id in (
        select prediction_id from changed_versions
        {%- if load.amendment_count %}
        union all
        select prediction_id from {{ amendments }} as amendments where load_id > {{ earlier.load_id }} or known_at {{ is_between }}
        {%- endif %}
    )
    {%- endif %}
)

select set_index, prediction_id, predicted_at, true as is_changed from changed_predictions
{%- if has_entities %}

union all

select set_index, prediction_id, predicted_at, predicted_at >= changed_from
from ({{ predictions }}) as predictions
inner join (
    select entity, {{ labelclock.add_seconds('min(changed_at)', -dependency_seconds) }} as changed_from
    from (
        select entity, occurred_at as changed_at from changed_versions
        {%- if load.amendment_count %}
        -- An amended prediction leaves its rivals under each entity that it has had.
        union all
        select held.entity, predicted_at
        from (
            select prediction_id, entity from {{ labelclock.stored('prediction_events') }} as originals
            union all
            select prediction_id, entity from {{ amendments }} as amendments
        ) as held
        inner join changed_predictions on held.prediction_id = changed_predictions.prediction_id
        where held.prediction_id in (select prediction_id from {{ amendments }} as amendments)
        {%- endif %}
        union all
        select changed_predictions.entity, predicted_at
        from changed_predictions
        inner join (
            select entity, max(occurred_at) as last_occurred_at from ({{ versions }}) as versions
            where entity in (select entity from changed_predictions)
            group by entity
        ) as outcomes on changed_predictions.entity = outcomes.entity
        where predicted_at <= last_occurred_at{{ ' or true' if config.steps | selectattr('is_unbounded') | list }}
    ) as changes
    group by entity
) as entities on predictions.entity = entities.entity and predicted_at >= {{ labelclock.add_seconds('changed_from', -dependency_seconds) }}
{%- endif %}
{%- endmacro %}


{#- The longest `dependency_seconds` of any step, capped so that subtracting it twice still gives a valid time. -#}
{% macro get_dependency_seconds(config) %}
    {% do return([config.steps | map(attribute='dependency_seconds') | max, 10000000000] | min) %}
{% endmacro %}
