{%- set batch = labelclock.get_evidence_plan().first %}
{%- set label_config, source_config = ref('labelclock__label_config'), ref('labelclock__source_config') %}
{%- set changed = ref('labelclock__changed_predictions') %}

{{ labelclock.select_outcome_intervals(
    labelclock.select_versions_in_scope(changed, label_config, batch), source_config, true
) if batch else labelclock.select_no_step() }}
