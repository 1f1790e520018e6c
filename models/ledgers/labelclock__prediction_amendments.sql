{{ config(materialized='ledger', alias='prediction_amendments') }}

{{ labelclock.written_by_the_load() }}
