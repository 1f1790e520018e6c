{{ config(alias='graded_then') }}
{%- set run_context, monitors, parts = labelclock.get_run_context(), labelclock.monitoring().monitors, [] %}
{%- for report in labelclock.restated_reports(run_context.load) %}
{%- set report_load = labelclock.prepare_load(
    labelclock.read_load(labelclock.stored('loads'), report.load_id), run_context.declared
) %}
{%- set report_labels = labelclock.definitions_at(labelclock.stored('label_definitions'), report_load).values()
    | selectattr('name', 'in', monitors) | list if report.predates_erasure else [] %}
{%- for step, labels, load in [
    (0, report_labels, report_load),
    (1, run_context.labels, dict(report_load, calendars_from=run_context.load)),
    (2, run_context.labels, run_context.load),
] %}
{%- for group in labelclock.group_by_grading(labelclock.bind_labels(labels, [report.cutoff], load)) %}
{%- do parts.append({'report_number': report.number, 'step': step, 'labels': group, 'load': load}) %}
{%- endfor %}
{%- endfor %}
{%- endfor %}

-- Today's definitions at each report's cutoff: after the report's load in step 1, and after today's in step 2.
-- After an erasure, step 0 has the report's own definitions and load.
{% call(part) labelclock.union_over(
    parts, dict({'report_number': 'int', 'step': 'int'}, **labelclock.graded_columns(run_context.slices, false))
) %}
select
    {{ part.report_number }} as report_number,
    {{ part.step }} as step,
    graded.*
from ({{ labelclock.graded_rows(part.labels, part.load, run_context.slices, is_timed=false) }}) as graded
{% endcall %}
