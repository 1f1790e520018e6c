{{ config(alias='maturity_curve') }}
{%- set monitoring, ages = labelclock.monitoring(), [] %}
{%- for monitor in monitoring.monitors.values() %}
{%- for age in monitor.ages %}{% do ages.append({'label_name': monitor.label_name, 'age_days': age}) %}{% endfor %}
{%- endfor %}
{%- set quantiles = {'p50': 0.5, 'p90': 0.9, 'p99': 0.99} %}

with ages as (
    {{ labelclock.select_records(ages, {'label_name': 'text', 'age_days': 'int'}) }}
),

by_age as (
    select
        tallies.group_key,
        ages.age_days,
        {%- for name, count in {
            'rows': 'tallies.row_count', 'positives': 'case when tallies.is_usable then tallies.hit_rows else 0 end',
        }.items() %}
        {%- set is_old_enough = 'tallies.age_days >= ages.age_days' %}
        sum(case when {{ is_old_enough }} then {{ count }} else 0 end) as old_{{ name }},
        sum(case when {{ is_old_enough }} and tallies.labelled_by_age <= ages.age_days then {{ count }} else 0 end)
            as settled_{{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('labelclock__tallies') }} as tallies
    inner join ages on tallies.label_name = ages.label_name
    where tallies.status <> 'ineligible'
    group by tallies.group_key, ages.age_days
),

percentiles as (
    {{ labelclock.select_percentiles(ref('labelclock__delays'), ['group_key', 'delay_name'], quantiles) }}
),

delays as (
    select
        group_key,
        sum(case when observation is not null then row_count end) as reported,
        sum(case when is_after_grace then row_count else 0 end) as after_grace,
        min(definition_version) <> max(definition_version) as mixes_definitions
    from {{ ref('labelclock__delays') }}
    where delay_name = 'report_delay'
    group by group_key
)

select
    {{ labelclock.group_names('metric_groups') }},
    by_age.age_days,
    cast(by_age.old_rows as bigint) as rows_old_enough,
    {{ labelclock.ratio('by_age.settled_rows', 'by_age.old_rows') }} as share_with_outcome,
    cast(by_age.old_positives as bigint) as eventual_positives,
    {{ labelclock.ratio('by_age.settled_positives', 'by_age.old_positives') }} as share_of_positives_known,
    {%- for delay in ['event_delay', 'report_delay'] %}
    {%- for name in quantiles %}
    {{ delay }}s.{{ name }} as {{ delay }}_{{ name }},
    {%- endfor %}
    {%- endfor %}
    {{ labelclock.ratio('delays.after_grace', 'delays.reported') }} as share_after_grace,
    coalesce(delays.mixes_definitions, false) as mixes_definitions
from by_age
inner join {{ ref('labelclock__metric_groups') }} as metric_groups on by_age.group_key = metric_groups.group_key
left join delays on by_age.group_key = delays.group_key
{%- for delay in ['event_delay', 'report_delay'] %}
left join percentiles as {{ delay }}s
    on by_age.group_key = {{ delay }}s.group_key and {{ delay }}s.delay_name = '{{ delay }}'
{%- endfor %}
