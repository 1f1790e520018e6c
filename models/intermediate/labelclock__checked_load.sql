{{ config(materialized='filled_table', alias='checked_load') }}
{%- set run_context, records = labelclock.get_run_context(), [] %}
{%- set guards = [
    'no_leak_and_no_false_zero', 'clocks_and_stops_hold', 'one_row_for_each_prediction', 'ledgers_are_whole',
] %}
{%- set selected = selected_resources | map('replace', 'test.labelclock.labelclock__', '') | list if execute else [] %}
{%- if flags.WHICH == 'build' and run_context.labels and guards | reject('in', selected) | list == [] %}
{%- set watermarks = labelclock.bind_to_run(run_context) | map(attribute='watermark') | list %}
{%- do records.append({
    'load_id': run_context.load.load_id, 'cutoff': run_context.load.cutoff,
    'watermark': none if none in watermarks else watermarks | min,
    'check_count': labelclock.get_guard_scope(run_context).get('checked', {}).get('check_count', 0) + 1,
    'fingerprint': labelclock.get_guard_fingerprint(run_context),
}) %}
{%- endif %}

-- `dbt build` skips this model when a guard fails. Any other command leaves it empty, so the next check is full.
-- depends_on: {{ labelclock.stored('labels') }}
{{ labelclock.select_config(records, {
    'load_id': 'int', 'cutoff': 'timestamp', 'watermark': 'timestamp', 'check_count': 'int', 'fingerprint': 'text',
}) }}
