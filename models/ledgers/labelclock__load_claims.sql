{{ config(materialized='ledger', alias='load_claims') }}

{{ labelclock.written_by_the_load() }}
