{{ config(materialized='ledger', alias='problems') }}

{{ labelclock.written_by_the_load() }}
