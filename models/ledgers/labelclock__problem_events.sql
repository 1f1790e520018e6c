{{ config(materialized='ledger', alias='problem_events') }}

{{ labelclock.written_by_the_load() }}
