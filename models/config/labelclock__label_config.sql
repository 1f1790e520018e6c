{%- set batch = labelclock.get_evidence_plan().first %}

{{ labelclock.select_batch_config(batch) if batch else labelclock.select_no_step() }}
