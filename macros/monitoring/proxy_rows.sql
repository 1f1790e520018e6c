{#- Each eligible row of a proxy beside its target's. `interventions` pairs a target's name with each of its declared actions. -#}

{% macro proxy_rows(monitoring, interventions, load) -%}
{%- set graded = labelclock.get_graded_rows() -%}
{%- set proxies = monitoring.monitors.values() | selectattr('proxy_for') | list -%}
select
    {{ labelclock.grain_columns(monitoring, 'proxies') }}, proxies.predicted_at, proxies.is_usable, proxies.label,
    targets.label as target_label, targets.is_usable as target_is_usable, targets.is_mature as target_is_mature,
    case coalesce(proxies.decision, targets.decision) when true then 1 when false then 0 end as decided,
    {{ labelclock.days_between('proxies.matures_at', 'targets.matures_at') }} as days_sooner,
    targets.status = 'withheld' or acted_id is not null as has_intervention
from {{ graded }} as proxies
inner join settings on proxies.label_name = settings.label_name
inner join {{ graded }} as targets on settings.proxy_for = targets.label_name and proxies.prediction_id = targets.prediction_id
left join (
    select distinct acted_label, acted_id
    from (
        {%- call(intervention) labelclock.union_over(interventions if execute else [], {'acted_label': 'text', 'acted_id': 'text'}) %}
        {%- set name = labelclock.as_text(labelclock.text_literal(intervention[0])) %}
        select {{ name }} as acted_label, prediction_id as acted_id
        from ({{ labelclock.select_rows_with_event(
            intervention[1], load, '(select * from ' ~ graded ~ ' where is_primary and label_name = ' ~ name ~ ')') }}) as acted
        {%- endcall %}
    ) as actions
) as acted on targets.label_name = acted_label and targets.prediction_id = acted_id
where proxies.label_name in ({{ labelclock.text_list(proxies | map(attribute='label_name') | list) }}) and {{ '1 = 1' if proxies else '1 = 0' }}
    and targets.is_primary and proxies.status <> 'ineligible' and targets.status <> 'ineligible'
{%- endmacro %}
