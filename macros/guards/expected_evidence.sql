{#- What the live outcomes say of each row. A `may_` column can support a label, and a `must_` column rules out a 0. -#}

{% macro get_evidence_conditions() %}
    {% do return({
        'may_be_confirmed_positive': 'is_positive and (is_confirmed or not is_only_record)',
        'may_be_positive': 'is_positive',
        'must_be_positive': 'is_positive and must_count and threshold_of is null',
        'may_be_confirmed_negative': 'not is_positive and (is_confirmed or not is_only_record)',
        'may_be_negative': 'not is_positive',
        'must_be_negative': 'not is_positive and must_count',
    }) %}
{% endmacro %}


{#- One row for each row of `windows` that has an outcome. Where `may_` and `must_` differ, the guard accepts either label. -#}
{% macro select_expected_evidence(windows, config) -%}
{%- set conditions = labelclock.get_evidence_conditions() -%}
select evaluation_index, prediction_id{% for name in conditions %}, bool_or({{ name }}) as {{ name }}{% endfor %}
from (
    {%- if 'linked' in config.attributions %}
    select
        evaluation_index, prediction_id
        {%- for name, condition in conditions.items() %},
        {{ condition }} as {{ name }}
        {%- endfor %}
    from (
        select
            windows.evaluation_index, prediction_id, is_positive, is_confirmed, is_only_record, threshold_of,
            -- An outcome at the window's start may be the one that opened it.
            is_only_record and (first_known_at <= matures_at or not ignores_late_outcomes)
                and (occurred_at > window_start or not has_openers) as must_count
        from {{ windows }} as windows
        inner join live_outcomes on windows.evaluation_index = live_outcomes.evaluation_index and prediction_id = match_key
        where role = 'outcome' and is_linked and occurred_at >= window_start and (occurred_at < window_end or not is_positive)
    ) as linked
    {{ 'union all' if config.attributions != ['linked'] }}
    {%- endif %}
    {%- if config.attributions != ['linked'] %}
    select * from ({{ labelclock.select_entity_evidence(windows, config) }}) as by_entity
    {%- endif %}
) as evidence
group by evaluation_index, prediction_id
{%- endmacro %}


{#- Each prediction owns a part of its window: all of it under `every`, or what no rival covers. -#}
{% macro select_entity_evidence(windows, config) -%}
{%- set conditions = labelclock.get_evidence_conditions() -%}
{%- set rivals = 'partition by evaluation_index, entity order by base_at {0}, prediction_id {0} rows between unbounded preceding and 1 preceding' -%}
with entity_outcomes as (
    select
        live_outcomes.*, threshold_of, path_seconds,
        is_only_record and not is_cut_after_attribution
            and (first_known_at <= {{ labelclock.add_interval('occurred_at', 'shortest_grace_seconds', 'second') }} or not ignores_late_outcomes)
            as must_count
    from live_outcomes
    inner join settings on live_outcomes.evaluation_index = settings.evaluation_index
    where role = 'outcome' and not is_linked and match_key is not null
),

near_windows as (
    select
        windows.evaluation_index, entity, prediction_id, attribution, has_exact_rivals, window_start, window_end,
        case when has_path then window_start else predicted_at end as base_at,
        case when has_openers then {{ labelclock.add_seconds('window_start', 1) }} else window_start end as certain_from
    from {{ windows }} as windows
    inner join (
        select distinct
            evaluation_index, match_key,
            {{ labelclock.bucket(labelclock.epoch_micros('occurred_at'), 'path_seconds * 1000000') }} - periods_back as period_index
        from entity_outcomes
        cross join (values (0), (1)) as offsets (periods_back)
    ) as periods
        on windows.evaluation_index = periods.evaluation_index and windows.entity = periods.match_key
            and {{ labelclock.bucket(labelclock.epoch_micros('window_start'), 'path_seconds * 1000000') }} = periods.period_index
),

owned as (
    select
        evaluation_index, entity, prediction_id, true as is_certain,
        {{ "greatest(certain_from, case when attribution = 'first' then max(window_end) over (" ~ rivals.format('asc') ~ ') end)'
            if 'first' in config.attributions else 'certain_from' }} as owned_from,
        {{ "least(window_end, case when attribution = 'last' then min(window_start) over (" ~ rivals.format('desc') ~ ') end)'
            if 'last' in config.attributions else 'window_end' }} as owned_until
    from near_windows
    union all
    select evaluation_index, entity, prediction_id, false, window_start, window_end from near_windows where not has_exact_rivals
),

points as (
    select
        evaluation_index, entity, owned_from as point_at, prediction_id, owned_until, is_certain
        {%- for name in conditions %}, {{ labelclock.null_of('timestamp') }} as {{ name }}{% endfor %}
    from owned
    union all
    select
        evaluation_index, match_key, occurred_at, null, null, null
        {%- for condition in conditions.values() %}, case when {{ condition }} then occurred_at end{% endfor %}
    from entity_outcomes
)

select *
from (
    select
        evaluation_index, prediction_id
        {%- for name in conditions %},
        min({{ name }}) over later < owned_until{{ ' and is_certain' if name.startswith('must') }} as {{ name }}
        {%- endfor %}
    from points
    window later as (partition by evaluation_index, entity order by point_at desc, is_certain nulls first rows unbounded preceding)
) as next_outcomes
where prediction_id is not null and (may_be_positive or may_be_negative)
{%- endmacro %}
