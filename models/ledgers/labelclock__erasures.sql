{{ config(materialized='ledger', alias='erasures') }}

{{ labelclock.written_by_the_load() }}
