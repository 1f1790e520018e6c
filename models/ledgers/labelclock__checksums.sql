{{ config(materialized='ledger', alias='checksums') }}

{{ labelclock.written_by_the_load() }}
