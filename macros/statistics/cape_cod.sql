{#-
    The Cape Cod method over the table `arrivals`: what is still to come for a day is its rows, times the share that is usually
    unknown at its age, times a level pooled from the youngest days. One row for each day at each `origin`. Origin 0 is today.
    The others replay days so long ago that the answer, `came_later`, is known.
-#}
{% macro cape_cod(arrivals) -%}
{%- set limits, series = labelclock.nowcast_settings(), ['label_name', 'measure'] -%}
{%- set youngest_first = 'partition by label_name, measure, origin order by days_ago' -%}
{%- set by_age = 'partition by label_name, measure, origin order by news_age' -%}
with news as (
    select label_name, measure, days_ago - known_at_age as news_days_ago, outcomes,
        sum(outcomes) over (partition by label_name, measure order by days_ago - known_at_age) as outcomes_since
    from {{ arrivals }}
    where known_at_age <= least(days_ago, mature_age)
),

{#- Delays drift, so the pattern rests on the news of as few whole weeks as hold enough of it. #}
patterns as (
    select label_name, measure, pattern_days, sum(case when news_days_ago < pattern_days then outcomes else 0 end) as pattern_outcomes
    from (
        select news.*, least({{ limits.pattern_days }}, min(case when outcomes_since >= {{ limits.pattern_outcomes }}
            then 7 * (1 + {{ labelclock.divide_whole('news_days_ago', 7) }}) end) over (partition by label_name, measure)) as pattern_days
        from news
    ) as spans
    group by label_name, measure, pattern_days
),

origins as (
    select shifted.*, days_ago - origin as age, pattern_days, pattern_outcomes
    from (
        select arrivals.*, case when number = 0 then 0 else greatest(mature_age, 1) + number - 1 end as origin
        from {{ arrivals }} as arrivals
        cross join ({{ labelclock.numbers(limits.replays + 1, 1) }}) as numbers
        where number = 0 or mature_age <= {{ limits.longest_wait }}
    ) as shifted
    left join patterns on {{ labelclock.equal_on('shifted', 'patterns', series) }}
    where (origin = 0 or days_ago >= origin) and days_ago < origin + mature_age + {{ limits.pattern_days }}
),

{#- A chain ladder: of what the days that lately passed an age knew at it, the part that they knew a day before. #}
ladder as (
    select
        label_name, measure, origin, news_age, sum(fresh) as fresh,
        1 - {{ labelclock.ratio('sum(fresh)', 'sum(sum(change)) over (' ~ by_age ~ ')') }} as known_before
    from (
        select
            label_name, measure, origin, edge * outcomes as change,
            case edge when 1 then greatest(known_at_age, age - pattern_days + 1) else age + 1 end as news_age,
            case when edge = 1 and known_at_age > age - pattern_days then outcomes else 0 end as fresh
        from origins
        cross join (values (1), (-1)) as edges (edge)
        where known_at_age <= least(age, mature_age)
    ) as changes
    group by label_name, measure, origin, news_age
),

shares as (
    select
        label_name, measure, origin, coalesce(lag(news_age) over ({{ by_age }}), 0) as from_age, news_age as until_age,
        case when min(known_before) over ({{ by_age }} desc) = 0 then 0
            else exp(greatest(-50, sum(ln(nullif(known_before, 0))) over ({{ by_age }} desc))) end as share
    from ladder
    where fresh > 0
),

replayed as (
    select
        label_name, measure, origin, days_ago, period_start, watched_through, mature_age, cohort_rows, age, pattern_outcomes,
        sum(outcomes) as known_now,
        sum(case when known_at_age <= least(age, mature_age) then outcomes else 0 end) as known_then,
        sum(case when known_at_age > age and known_at_age <= mature_age then outcomes else 0 end) as came_later
    from origins
    group by label_name, measure, origin, days_ago, period_start, watched_through, mature_age, cohort_rows, age, pattern_outcomes
),

developed as (
    select
        replayed.*,
        case when age < 0 then 0 else coalesce(share, 1) end as share_known,
        count(case when replayed.origin = 0 and age >= mature_age then 1 end)
            over (partition by replayed.label_name, replayed.measure) as mature_days
    from replayed
    left join shares on {{ labelclock.equal_on('replayed', 'shares', series + ['origin']) }} and age >= from_age and age < until_age
),

{#- The pool grows until it is worth four full days and holds twenty outcomes. #}
pooled as (
    select
        developed.*,
        sum(share_known) over ({{ youngest_first }}) - share_known < 4 or sum(known_then) over ({{ youngest_first }}) - known_then < 20 as is_pooled
    from developed
),

levels as (
    select
        pooled.*,
        0.5 + sum(case when is_pooled then known_then else 0 end) over (partition by label_name, measure, origin) as pooled_outcomes,
        sum(case when is_pooled then cohort_rows * share_known else 0 end) over (partition by label_name, measure, origin) as pooled_rows
    from pooled
)

select
    levels.*,
    cohort_rows * (1 - share_known) * {{ labelclock.ratio('pooled_outcomes', 'pooled_rows') }} as to_come,
    case
        when mature_age > {{ limits.longest_wait }} then 'horizon_too_long'
        when mature_days < {{ limits.fewest_mature_days }} then 'too_few_mature_days'
        when coalesce(pattern_outcomes, 0) = 0 then 'no_recent_outcomes'
    end as reason
from levels
{%- endmacro %}


{#- The pattern of delays rests on at most `pattern_days`, and on fewer once they hold `pattern_outcomes`. -#}
{% macro nowcast_settings() %}
    {% do return({'pattern_days': 56, 'pattern_outcomes': 100, 'fewest_mature_days': 7, 'replays': 42, 'longest_wait': 1000}) %}
{% endmacro %}
