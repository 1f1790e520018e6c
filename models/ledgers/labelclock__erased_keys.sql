{{ config(materialized='ledger', alias='erased_keys') }}

{{ labelclock.written_by_the_load() }}
