{{ config(materialized='ledger', alias='erased_predictions') }}

{{ labelclock.written_by_the_load() }}
