{%- set batch = labelclock.get_evidence_plan().first %}
{%- set ranges, outcomes = ref('labelclock__outcome_ranges'), ref('labelclock__outcomes') %}

{{ labelclock.select_matches(
    ranges, '(' ~ labelclock.select_indexed_ranges(ranges, outcomes, labelclock.list_range_columns()) ~ ')',
    outcomes, batch.outcome_attributions, batch
) if batch else labelclock.select_no_step() }}
