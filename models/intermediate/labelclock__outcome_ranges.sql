{%- set batch = labelclock.get_evidence_plan().first %}
{%- set label_config, source_config = ref('labelclock__label_config'), ref('labelclock__source_config') %}
{%- set candidates, events = ref('labelclock__candidates'), ref('labelclock__event_evidence') %}

{{ labelclock.select_outcome_ranges(
    candidates, events if batch.event_attributions else none, none, label_config, source_config, batch
) if batch else labelclock.select_no_step() }}
