{{ labelclock.configure_with_vars(labelclock.list_label_vars(), {
    'materialized': 'cache', 'alias': 'evidence',
    'meta': {'columns_macro': 'get_stored_evidence_columns', 'append_macro': 'append_later_batches'},
}) }}
{%- do labelclock.require_materialization(model, 'cache') %}
{%- set batch = labelclock.get_evidence_plan().first if labelclock.get_evidence_plan().runs_models else none %}
{%- set label_config, changed = ref('labelclock__label_config'), ref('labelclock__changed_predictions') %}
{%- set matches, events = ref('labelclock__matches'), ref('labelclock__event_evidence') %}

-- depends_on: {{ ref('labelclock__prediction_events').render() }}, {{ ref('labelclock__outcome_events').render() }}
{% if batch %}
{%- set outcome_evidence = '(' ~ labelclock.select_evidence(matches, batch.sources.has_weights) ~ ')' %}
{{ labelclock.select_evidence_changes(
    labelclock.union_evidence([outcome_evidence] + ([events] if batch.event_attributions else [])),
    changed, label_config, batch
) }}
{% else %}
{{ labelclock.no_rows(labelclock.cache_columns(labelclock.get_stored_evidence_columns())) }}
{% endif %}
