{{ config(materialized='ledger', alias='corrections') }}

{{ labelclock.written_by_the_load() }}
