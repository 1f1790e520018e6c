{#- Whole days from a moment to the time through which the feed was watched. -#}
{% macro days_back(moment) %}cast(floor({{ labelclock.days_between(moment, 'watched_through') }}) as int){% endmacro %}


{#-
    How many confirmed outcomes count for each day's rows, by when they were confirmed. A positive row owns its key's outcomes
    from its first to its window's end, or to the next row's first under `last`. A running sum counts the owners of each outcome.
-#}
{% macro counted_arrivals(labels, load, rows) -%}
{%- set keys = 'label_name, match_key, cohort_day' -%}
with owners as (
    select
        counted.label_name, case when credit = 'linked' then prediction_id else entity end as match_key,
        cast(predicted_at as date) as cohort_day, outcome_at as owns_from, is_counted,
        {%- if labels | selectattr('credit', 'eq', 'last') | list %}
        least(window_end, case when credit = 'last' then lead(outcome_at) over (partition by counted.label_name, entity order by outcome_at) end)
            as owns_until
        {%- else %}
        window_end as owns_until
        {%- endif %}
    from {{ rows }} as counted
    inner join ({{ labelclock.select_config(labels, {'name': 'text', 'credit': 'text'}) }}) as labels on counted.label_name = labels.name
    where outcome_at is not null
),

owned as (
    select * from owners where is_counted
),

days as (
    select {{ keys }}, min(owns_from) as owns_from, max(owns_until) as owns_until from owned group by {{ keys }}
),

timeline as (
    select label_name, days.match_key, cohort_day, occurred_at as point_at, 0 as change, confirmed_at
    from days
    inner join ({{ labelclock.select_confirmed_outcomes(labels, load) }}) as outcomes
        on label_name = outcome_label and days.match_key = outcomes.match_key and occurred_at >= owns_from and occurred_at < owns_until
    union all
    select {{ keys }}, owns_from, 1, null from owned
    union all
    select {{ keys }}, owns_until, -1, null from owned
)

select label_name, cohort_day, confirmed_at, cast(owner_count as bigint) as outcomes
from (
    select timeline.*, sum(change) over (partition by {{ keys }} order by point_at) as owner_count from timeline
) as swept
where change = 0
{%- endmacro %}
