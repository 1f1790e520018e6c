{#- A version is current from its known_at until one that outranks it is known. -#}
{% macro select_version_intervals(versions) -%}
    select
        versions.*,
        greatest(known_at, occurred_at) as valid_from,
        coalesce(min(known_at) over (
            partition by feed_index, outcome_id order by {{ labelclock.version_order() }} rows between unbounded preceding and 1 preceding
        ), {{ labelclock.get_max_time() }}) as valid_to,
        min(known_at) over (
            partition by feed_index, outcome_id order by {{ labelclock.version_order() }}
            rows between unbounded preceding and unbounded following
        ) as first_known_at
    from ({{ versions }}) as versions
{%- endmacro %}


{#- The versions of each outcome that some version ties to one of the `changed` predictions. -#}
{% macro select_versions_in_scope(changed, label_config, batch) -%}
    {%- set versions = labelclock.select_outcome_versions(batch.sources.feeds, batch.config.load) -%}
    {%- set attributions = batch.attributions -%}
    {%- if not batch.is_incremental %}{% do return(versions) %}{% endif -%}
    select * from ({{ versions }}) as versions
    where outcome_id in (
        {%- if 'linked' in attributions %}
        select outcome_id from ({{ versions }}) as versions where prediction_id in (select prediction_id from {{ changed }} as changed)
        {{ 'union all' if attributions != ['linked'] }}
        {%- endif %}
        {%- if attributions != ['linked'] %}
        select outcome_id
        from ({{ versions }}) as versions
        inner join (
            select entity, min({{ labelclock.add_interval('predicted_at', '-history_seconds', 'second') }}) as needed_from
            from {{ changed }} as changed
            inner join {{ label_config }} as label_config on changed.evaluation_index = label_config.evaluation_index
            where step_index = step_count
            group by entity
        ) as entities on versions.entity = entities.entity and occurred_at >= needed_from
        {%- endif %}
    )
{%- endmacro %}


{#-
    Each version that a label reads, once for each role, with the cutoffs at which it is live. Unless `is_temporal`, only
    those that are live at the label's cutoff, as if they were so throughout. An empty match_key stands for none.
-#}
{% macro select_outcome_intervals(versions, source_config, is_temporal) -%}
with typed as (
    select
        sources.*,
        versions.outcome_id,
        versions.version_number,
        coalesce(case when attribution = 'linked' then prediction_id else entity end, '') as match_key,
        case_id, definition_version, state, value, occurred_at, first_known_at, valid_from, valid_to,
        -- A NULL value might have met the limit, so it stays an open case.
        type_class <> 'negative' and value_limit is not null and value is null as is_unvalued,
        coalesce(type_class <> 'negative' and not {{ labelclock.meets_limit('value', 'value_limit', 'is_value_limit_inclusive') }}, false)
            as is_below_limit
    from ({{ labelclock.select_version_intervals(versions) }}) as versions
    inner join {{ source_config }} as sources
        on versions.feed_index = sources.feed_index and coalesce(sources.lower_type, versions.type) = versions.type
    where state <> 'retracted' and {{ 'valid_from < valid_to' if is_temporal else 'valid_from <= cutoff and cutoff < valid_to' }}
)

select
    range_index, evaluation_index, label_key, role, attribution, sort_order, source_index, feed_name, outcome_id, version_number,
    match_key, value, occurred_at, first_known_at, sees_withheld, is_preferred_record, ignores_late_outcomes, has_precedence,
    weight_of, weight_limit, needs_ties, definition_version,
    type_class <> 'negative' and not is_below_limit as is_positive,
    state = 'confirmed' and type_class <> 'provisional' and not is_unvalued as is_confirmed,
    can_open and state = 'confirmed'
        and coalesce(opener_limit is null or {{ labelclock.meets_limit('value', 'opener_limit', 'is_opener_limit_inclusive') }}, false)
        as is_opener,
    case
        when is_below_limit then null
        when case_scope = 'prediction' then ''
        when case_scope = 'case_id' then ' ' || case_id
    end as case_key,
    {{ 'valid_from, valid_to' if is_temporal else labelclock.get_min_time() ~ ' as valid_from, ' ~ labelclock.get_max_time() ~ ' as valid_to' }}
from typed
-- An event must be confirmed, and a value below the limit matters only as a cure.
where (range_type in ('window', 'prior') or state = 'confirmed') and (not is_below_limit or sort_order = 'latest')
{%- endmacro %}
