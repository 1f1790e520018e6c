{%- set batch = labelclock.get_evidence_plan().first %}
{%- set label_config, outcomes = ref('labelclock__label_config'), ref('labelclock__outcomes') %}
{%- set changed = ref('labelclock__changed_predictions') %}

{{ labelclock.select_candidates(
    labelclock.select_batch_predictions(changed, label_config, batch), outcomes, label_config, batch
) if batch else labelclock.select_no_step() }}
