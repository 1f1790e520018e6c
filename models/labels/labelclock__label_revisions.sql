{{ config(materialized=labelclock.view_of_labels(), alias='label_revisions') }}
{%- set run_context, query = labelclock.get_run_context(), labelclock.create_query() %}
{%- set labels, types, parts = labelclock.bind_to_run(run_context), labelclock.get_revision_types(), [] %}
{%- set columns = (types | list)[1:] %}

{% if labels %}
{%- set evaluation = labelclock.create_config(labels, run_context.load) %}
{%- set relations = labelclock.add_timeline(query, evaluation, condition='not is_static') %}
{%- do parts.append(labelclock.add_step(query, 'by_evidence', labelclock.select_revisions(relations, evaluation))) %}
{%- if evaluation.attributions | select('in', ['last', 'first']) | list and run_context.load.stored_keys %}
{%- do parts.append(labelclock.add_late_prediction_revisions(query, relations, evaluation)) %}
{%- endif %}
with {{ labelclock.render_steps(query) }}

select
    label_config.label_name,
    {{ labelclock.columns_of('revisions', columns) }},
    {{ labelclock.days_between('revisions.matures_at', 'revisions.changed_at') }} as days_after_maturity
from (select * from {{ parts | join(' union all select * from ') }}) as revisions
inner join label_config on revisions.evaluation_index = label_config.evaluation_index
where label_config.step_index = 1
{% else %}
{{ labelclock.no_rows(dict([('label_name', 'text')] + (types.items() | list)[1:], days_after_maturity='double')) }}
{% endif %}
