{{ config(materialized='ledger', alias='voided_events') }}

{{ labelclock.written_by_the_load() }}
