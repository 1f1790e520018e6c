{%- set batch = labelclock.get_evidence_plan().first %}
{%- set label_config, source_config = ref('labelclock__label_config'), ref('labelclock__source_config') %}

{{ labelclock.select_changed_predictions(label_config, source_config, batch)
    if batch and batch.is_incremental else labelclock.select_no_step() }}
