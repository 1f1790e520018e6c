{{ config(alias='positive_rates') }}

with positives as (
    select
        group_key,
        sum(hit_rows) as naive_positives,
        sum(case when is_usable then hit_rows else 0 end) as usable_positives
    from {{ ref('labelclock__tallies') }}
    group by group_key
)

-- The naive rate is what a left join gives: each row without a positive so far is a 0.
select
    {{ labelclock.group_names('metric_groups') }},
    metric_groups.eligible_rows,
    metric_groups.usable_rows,
    {{ labelclock.ratio('positives.naive_positives', 'metric_groups.all_rows') }} as naive_rate,
    {{ labelclock.ratio('positives.usable_positives', 'metric_groups.usable_rows') }} as usable_rate,
    metric_groups.maturity,
    metric_groups.coverage
from positives
inner join {{ ref('labelclock__metric_groups') }} as metric_groups on positives.group_key = metric_groups.group_key
