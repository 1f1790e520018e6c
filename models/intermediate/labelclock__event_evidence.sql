{%- set batch = labelclock.get_evidence_plan().first %}
{%- set label_config, source_config = ref('labelclock__label_config'), ref('labelclock__source_config') %}
{%- set candidates, outcomes = ref('labelclock__candidates'), ref('labelclock__outcomes') %}

{{ labelclock.select_event_evidence(candidates, outcomes, label_config, source_config, batch)
    if batch and batch.event_attributions else labelclock.select_no_step() }}
