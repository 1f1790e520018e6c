{#- The days before a feed's outcomes begin, where the rate of the eight weeks after them leads one to expect many. -#}
{% macro select_late_starts(series_days) -%}
{%- set by_day = 'partition by series_id order by day_index range between' -%}
{%- set before, after = by_day ~ ' unbounded preceding and 1 preceding', by_day ~ ' current row and 55 following' -%}
with splits as (
    select
        series_id, day_index, actual_count,
        min(day_index) over ({{ before }}) as first_day,
        count(*) over ({{ before }}) as days_before,
        sum(actual_count) over ({{ before }}) as count_before,
        sum(actual_count) over ({{ after }}) * least(
            sum(exposure) over ({{ before }}) / nullif(sum(exposure) over ({{ after }}), 0),
            case when not follows_traffic then 1e0 * count(*) over ({{ before }}) / count(*) over ({{ after }}) end
        ) as expected_count,
        sum(actual_count) over ({{ after }}) as count_after,
        count(*) over ({{ after }}) as days_after,
        sum(actual_count) over ({{ by_day }} 7 preceding and 1 preceding) as week_before,
        sum(actual_count) over ({{ by_day }} current row and 6 following) as week_after,
        count(nullif(actual_count, 0)) over ({{ after }}) as arrival_days_after
    from {{ series_days }} as series_days
    where measure = 'volume' and segment = '' and restart_count = 0
)

select series_id, first_day, day_index - 1 as last_day, expected_count, count_before as actual_count
from (
    select splits.*, row_number() over (partition by series_id order by expected_count - 5 * count_before desc, day_index) as deficit_rank
    from splits
    -- A feed that arrives in batches is silent between them, and one that grows does so gradually.
    where actual_count > 0 and count_after >= 10 and arrival_days_after >= 3
        and days_before >= 7 and days_before * arrival_days_after >= 3 * days_after
        and coalesce(week_before, 0) <= 0.2 * week_after and count_before <= 0.1 * expected_count and expected_count - count_before >= 20
) as ranked
where deficit_rank = 1
{%- endmacro %}
