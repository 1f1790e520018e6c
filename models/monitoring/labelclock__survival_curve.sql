{{ config(alias='survival_curve') }}
{%- set monitoring = labelclock.monitoring() %}

with settings as (
    {{ labelclock.monitor_settings(monitoring) }}
),

steps as (
    select
        group_key,
        step,
        {%- for name in ['censored', 'events', 'competing_events'] %}
        {%- set total = 'sum(case when cause = ' ~ loop.index0 ~ ' then row_count else 0 end)' %}
        {{ labelclock.as_double(total) }} as {{ name }},
        {%- endfor %}
        {{ labelclock.as_double('sum(sum(row_count)) over (partition by group_key order by step desc)') }} as at_risk
    from {{ ref('labelclock__exits') }}
    where marker is null
    group by group_key, step
),

curves as (
    {{ labelclock.survival_estimates('steps') }}
)

select
    {{ labelclock.group_names('metric_groups') }},
    cast(curves.step as bigint) as elapsed,
    settings.step_unit as unit,
    {%- for name in ['at_risk', 'events', 'competing_events', 'censored'] %}
    cast(curves.{{ name }} as bigint) as {{ name }},
    {%- endfor %}
    {%- for name in ['survival', 'incidence'] %}
    curves.{{ name }},
    curves.{{ name }}_error,
    {{ labelclock.log_log_edge('curves.' ~ name, 'curves.' ~ name ~ '_error', '-') }} as {{ name }}_low,
    {{ labelclock.log_log_edge('curves.' ~ name, 'curves.' ~ name ~ '_error', '+') }} as {{ name }}_high,
    {%- endfor %}
    curves.competing_incidence
from curves
inner join {{ ref('labelclock__metric_groups') }} as metric_groups on curves.group_key = metric_groups.group_key
inner join settings on metric_groups.label_name = settings.label_name
