{{ config(materialized='ledger', alias='rejections') }}

{{ labelclock.written_by_the_load() }}
