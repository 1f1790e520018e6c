{#- The `intervals` with one record left of each case, and the columns by which they are matched and pruned. -#}
{% macro select_outcomes(intervals, sources, is_temporal) -%}
{%- set columns -%}
    range_index, evaluation_index, label_key, role, attribution, sort_order, source_index, feed_name, outcome_id, version_number,
    match_key, value, sees_withheld, ignores_late_outcomes, weight_of, weight_limit, needs_ties, is_positive, is_confirmed, is_opener
{%- endset -%}
with cases as (
    select {{ columns }}, occurred_at, first_known_at, valid_from, valid_to
    from {{ intervals }} as intervals
    {%- if sources.has_cases %}
    where case_key is null

    union all

    select {{ columns }}, case_occurred_at, case_known_at, interval_from, interval_to
    from (
        select
            records.*,
            row_number() over (
                partition by range_index, match_key, case_key, interval_from
                order by
                    case when has_precedence then source_index else 0 end, is_positive desc, is_confirmed desc, occurred_at, outcome_id,
                    value nulls last, is_preferred_record desc, source_index
            ) as case_rank,
            -- A late finding must not move a case out of the window in which it was first recorded.
            min(occurred_at) over same_side as case_occurred_at,
            min(first_known_at) over same_side as case_known_at
        from ({{ labelclock.split_intervals(intervals, ['range_index', 'match_key', 'case_key'], is_temporal) }}) as records
        where case_key is not null
        window same_side as (partition by range_index, match_key, case_key, interval_from, is_positive)
    ) as ranked
    where case_rank = 1
    {%- endif %}
),

-- Outcomes of one instant have no order. A window leaves out as many openers as earlier steps used at its start, and
-- ranking by first_known_at keeps those the same when another arrives later. Other outcomes rank after all openers.
ranked as (
    select {{ columns }}, occurred_at, first_known_at, valid_from, valid_to, 2147483647 as opener_rank
    from cases
    {%- if sources.has_openers %}
    where not is_opener

    union all

    select
        {{ columns }}, occurred_at, first_known_at, interval_from, interval_to,
        row_number() over (partition by range_index, match_key, occurred_at, interval_from order by first_known_at, source_index, outcome_id)
    from ({{ labelclock.split_intervals('(select * from cases where is_opener)', ['range_index', 'match_key', 'occurred_at'], is_temporal) }})
        as openers
    {%- endif %}
)

select
    range_index, evaluation_index, label_key, role, attribution, sort_order, source_index, feed_name, outcome_id, version_number,
    match_key, value, sees_withheld, is_positive, is_confirmed, is_opener, occurred_at, opener_rank, valid_from, valid_to,
    case when ignores_late_outcomes then first_known_at else {{ labelclock.get_min_time() }} end as timely_from,
    case sort_order
        when 'earliest' then {{ labelclock.epoch_micros('occurred_at') }}
        when 'first_known' then {{ labelclock.epoch_micros('valid_from') }}
        -- The latest first, and a positive before a cure of the same instant.
        else -2 * {{ labelclock.epoch_micros('occurred_at') }} - case when is_positive then 1 else 0 end
    end as sort_key,
    {%- if sources.has_weights %}
    -- What an outcome adds toward a threshold. A sum that can fall again is never settled early.
    case
        when not is_positive then null
        when weight_of = 'count' then 1
        when weight_of = 'sum'
            then value * case when needs_ties or min(value) over (partition by range_index, match_key) < 0 then 0 else 1 end
    end as weight,
    {%- else %}
    {{ labelclock.null_of('amount') }} as weight,
    {%- endif %}
    weight_limit
from ranked
where role <> 'prior' or is_positive or sort_order = 'latest'
{%- endmacro %}
