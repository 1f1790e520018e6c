{{ config(materialized=labelclock.view_of_labels(), alias='label_history') }}
{%- set run_context, query = labelclock.get_run_context(), labelclock.create_query() %}
{%- set labels = labelclock.bind_to_run(run_context) %}

{% if labels %}
{%- set relations = labelclock.add_timeline(query, labelclock.create_config(labels, run_context.load)) %}
with {{ labelclock.render_steps(query) }},

compared as (
    select
        evaluation_index,
        prediction_id,
        status,
        label,
        known_from,
        lag(status) over (partition by evaluation_index, prediction_id order by known_from) as old_status
    from {{ relations.timeline }}
)

-- A status has only one label, so a span ends where the status changes.
select
    label_config.label_name,
    compared.prediction_id,
    compared.status,
    compared.label,
    compared.known_from,
    lead(compared.known_from) over (
        partition by label_config.label_name, compared.prediction_id order by compared.known_from
    ) as known_to
from compared
inner join label_config on compared.evaluation_index = label_config.evaluation_index
where label_config.step_index = 1 and compared.status is distinct from compared.old_status
{% else %}
{{ labelclock.no_rows({
    'label_name': 'text', 'prediction_id': 'text', 'status': 'text', 'label': 'int',
    'known_from': 'timestamp', 'known_to': 'timestamp',
}) }}
{% endif %}
