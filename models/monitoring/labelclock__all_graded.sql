{{ config(alias='all_graded', post_hook='{{ labelclock.write_marker() }}') }}
{%- set run_context, monitors = labelclock.get_run_context(), labelclock.monitoring().monitors %}
{%- set whole_names, parts = labelclock.list_row_level_labels(), [] %}
{%- set state = labelclock.get_graded_plan().state %}
{%- set labels = labelclock.bind_to_run(run_context) if state else [] %}
{%- for group in labelclock.group_by_grading(labels | selectattr('name', 'in', whole_names) | list) %}
{%- do parts.append({'labels': group, 'scope': none}) %}
{%- endfor %}
{%- set target_names = monitors.values() | selectattr('target') | map(attribute='label_name') | list %}
{%- for group in labelclock.group_by_grading(
    labels | selectattr('name', 'in', target_names) | rejectattr('name', 'in', whole_names) | list
) %}
{%- set config = labelclock.create_config(group, run_context.load) %}
{%- set start = labelclock.time_literal(labelclock.get_context_start(labelclock.read_window_start(group), config)) %}
{%- do parts.append({'labels': group, 'scope': {
    'conditions': ['predicted_at >= ' ~ start], 'held_days': state.held_days,
}}) %}
{%- endfor %}

-- A label that needs rows only for its target gets those of its evaluation window.
-- depends_on: {{ labelclock.stored('labels') }}
select
    *,
    {{ labelclock.set_marker(state and {'state': state, 'names': whole_names}) }}
from (
    {% call(part) labelclock.union_over(parts, labelclock.graded_columns(run_context.slices, true)) %}
    {{ labelclock.graded_rows(part.labels, run_context.load, run_context.slices, true, part.scope) }}
    {% endcall %}
) as graded
