{%- set batch = labelclock.get_evidence_plan().first %}
{%- set intervals = ref('labelclock__outcome_intervals') %}

{{ labelclock.select_outcomes(intervals, batch.sources, true) if batch else labelclock.select_no_step() }}
