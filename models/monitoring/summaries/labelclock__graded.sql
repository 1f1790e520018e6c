{{ config(alias='graded') }}
{%- set run_context = labelclock.get_run_context() %}
{%- set groups = labelclock.group_by_grading(labelclock.bind_to_run(run_context)) %}
{%- set plan = labelclock.get_grading_plan(run_context) %}
{%- set settled_before = labelclock.time_literal(plan.state and plan.state.settled_before) %}
{%- do labelclock.limit_slice_values(run_context) %}

-- depends_on: {{ labelclock.stored('labels') }}
select
    graded.*,
    coalesce(graded.predicted_at < {{ settled_before }} and graded.reason <> 'erased', false) as is_settled,
    {{ labelclock.set_marker(plan.state and plan) }}
from (
    {% set columns = dict(labelclock.graded_columns(run_context.slices, true), sign='int') %}
    {% call(labels) labelclock.union_over(groups, columns) %}
    {% if plan.earlier %}
    {{ labelclock.select_graded_changes(labels, run_context, plan) }}
    {% else %}
    select
        *,
        1 as sign
    from ({{ labelclock.graded_rows(labels, run_context.load, run_context.slices, is_timed=true) }}) as all_rows
    {% endif %}
    {% endcall %}
) as graded
