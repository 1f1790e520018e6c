{{ config(alias='nowcast') }}
{%- set series = ['label_name', 'measure', 'grain'] %}

with days as (
    {{ labelclock.cape_cod(ref('labelclock__arrivals')) }}
),

members as (
    select
        days.*,
        grains.grain,
        case when grains.grain = 'period' then days.period_start end as group_period
    from days
    cross join (values ('overall'), ('last_7_days'), ('period')) as grains (grain)
    where case grains.grain
        when 'overall' then days.age < days.mature_age
        when 'last_7_days' then days.age between 0 and 6
        else true
    end
),

cohorts as (
    select
        {{ series | join(', ') }},
        group_period,
        origin,
        watched_through,
        reason,
        {%- for name in ['cohort_rows', 'known_now', 'known_then', 'came_later', 'to_come'] %}
        {{ labelclock.as_double('sum(' ~ name ~ ')') }} as {{ name }},
        {%- endfor %}
        {{ labelclock.ratio('sum(cohort_rows * share_known)', 'sum(cohort_rows)') }} as share_known,
        -- The noise of the level, and of the odds that an outcome is still unknown.
        {{ labelclock.ratio(1, 'max(pooled_outcomes)') }} + {{ labelclock.ratio(4, 'max(pattern_outcomes)') }}
            as least_dispersion
    from members
    group by {{ series | join(', ') }}, group_period, origin, watched_through, reason
    having min(age - mature_age) < 0
),

-- The variance of what is to come is to_come + dispersion * to_come^2. The replays show how large that factor is.
replays as (
    select
        {{ series | join(', ') }},
        {{ labelclock.ratio('sum(power(came_later - to_come, 2) - to_come)', 'sum(to_come * to_come)') }} as dispersion
    from cohorts
    where origin > 0
    group by {{ series | join(', ') }}
),

-- A 90% interval, on the scale of square roots, where counts are close to normal.
spread as (
    select
        cohorts.*,
        case when cohorts.measure = 'positive_rate' then cohorts.cohort_rows end as ceiling_count,
        case when cohorts.measure = 'positive_rate' then cohorts.cohort_rows else 1 end as divisor,
        1.6449 * sqrt(1 + greatest(replays.dispersion, cohorts.least_dispersion) * cohorts.to_come) / 2 as reach
    from cohorts
    left join replays on {{ labelclock.equal_on('cohorts', 'replays', series) }}
    inner join {{ ref('labelclock__metric_groups') }} as overall
        on cohorts.label_name = overall.label_name and overall.grain = 'overall'
    where cohorts.origin = 0 and overall.maturity < 1
)

select
    label_name,
    grain,
    group_period as period_start,
    measure,
    cast(cohort_rows as bigint) as cohort_rows,
    known_now / divisor as known_so_far,
    {%- for name, root in {
        'estimate': 'sqrt(to_come)',
        'estimate_low': 'greatest(0, sqrt(to_come) - reach)',
        'estimate_high': 'sqrt(to_come) + reach',
    }.items() %}
    case
        when reason is null then least(ceiling_count, greatest(known_now, known_then + power({{ root }}, 2))) / divisor
    end as {{ name }},
    {%- endfor %}
    case when reason is null then share_known end as share_usually_known,
    true as is_estimate,
    reason,
    watched_through
from spread
