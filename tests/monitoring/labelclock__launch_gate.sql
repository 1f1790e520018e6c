{{ config(tags=['labelclock_launch_gate']) }}
{%- set version = var('labelclock_launch', none) %}
{%- set is_asked = version is not none or 'launch_gate' in invocation_args_dict.get('select') | string %}
{%- set is_version = '1 = 1' if version is none else 'model_version = ' ~ labelclock.text_literal(version) %}
{#- A ref to the loads would put this test into runs that build the labels alone. #}
{%- set loads = labelclock.declared_location(labelclock.own_ledger('loads')) if is_asked and execute else none %}
{%- set last_load = (run_query('select max(load_id) from ' ~ loads).rows[0][0] or 0) | int if loads else 0 %}

-- Not knowing yet is normal on most days, so the gate is shut only in a run that asks for it.
-- depends_on: {{ ref('labelclock__verdicts') }}
{% call labelclock.register_guard() %}
with asked as (
    select * from {{ ref('labelclock__guardrails') }}
    where {{ is_version }}
),

problems as (
    select
        guardrail_name || ' is ' || status || coalesce(' (' || reason || ')', '') || ' for the version '
        || model_version || '. ' || explanation as problem
    from asked
    where status <> 'passed'

    union all

    select 'no guardrail has a row for that version. Check `labelclock_launch` and `labelclock_guardrails`.' as problem
    from asked
    having count(*) = 0

    union all

    select 'the guardrails are older than the last load. Run `dbt build` first.' as problem
    from asked
    having min(load_id) < {{ last_load }}
)

select problem from problems
where 1 = {{ 1 if is_asked else 0 }}
{% endcall %}
