{{ config(alias='label_coverage') }}
{%- set sides = {'labelled': 'is_usable', 'unlabelled': "is_mature and status <> 'ineligible' and not is_usable"} %}
{%- set sums = ['row_count', 'score_sum', 'scored_rows', 'decided_true', 'decided_rows'] %}

with members as (
    select * from {{ ref('labelclock__tallies') }}
),

statuses as (
    select
        group_key,
        status,
        reason,
        cast(sum(row_count) as bigint) as row_count
    from members
    group by group_key, status, reason
),

sides as (
    select
        {%- for side, condition in sides.items() %}
        {%- for name in sums %}
        sum(case when {{ condition }} then {{ name }} else 0 end) as {{ side }}_{{ name }},
        {%- endfor %}
        {%- endfor %}
        group_key
    from members
    group by group_key
)

select
    {{ labelclock.group_names('metric_groups') }},
    statuses.status,
    statuses.reason,
    statuses.row_count,
    {{ labelclock.ratio('statuses.row_count', 'metric_groups.all_rows') }} as row_share,
    metric_groups.eligible_rows,
    metric_groups.mature_rows,
    metric_groups.usable_rows,
    metric_groups.maturity,
    {%- for side in sides %}
    {%- set of_side = 'sides.' ~ side ~ '_' %}
    {{ labelclock.ratio(of_side ~ 'score_sum', of_side ~ 'scored_rows') }} as {{ side }}_mean_score,
    {{ labelclock.ratio(of_side ~ 'decided_true', of_side ~ 'decided_rows') }} as {{ side }}_decision_rate,
    {{ labelclock.ratio(of_side ~ 'row_count', 'whole.' ~ side ~ '_row_count') }} as share_of_{{ side }},
    {%- endfor %}
    metric_groups.coverage
from statuses
inner join {{ ref('labelclock__metric_groups') }} as metric_groups on statuses.group_key = metric_groups.group_key
inner join sides on statuses.group_key = sides.group_key
inner join {{ ref('labelclock__metric_groups') }} as overall
    on metric_groups.label_name = overall.label_name and overall.grain = 'overall'
inner join sides as whole on overall.group_key = whole.group_key
