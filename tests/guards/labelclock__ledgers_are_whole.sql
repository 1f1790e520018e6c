-- Each ledger must hold the rows that each load recorded, as they were.
-- depends_on: {{ labelclock.stored('labels') }}
{%- set load, ledgers = labelclock.last_load(), labelclock.get_stored_ledgers() %}
{%- set is_checked = labelclock.is_checked_load(labelclock.get_guard_scope(labelclock.get_run_context())) %}
{%- do labelclock.finished_erasures(ledgers) if load.load_id %}

{% call labelclock.register_guard() %}
{{ labelclock.select_ledger_faults(ledgers, load, is_checked) if load.load_id
    else labelclock.no_rows({'problem': 'text'}) }}
{% endcall %}
