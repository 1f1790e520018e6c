{%- set batch = labelclock.get_evidence_plan().first %}

{{ labelclock.select_source_config(batch.sources) if batch else labelclock.select_no_step() }}
