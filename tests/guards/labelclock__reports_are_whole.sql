-- Each published report must have the rows that were recorded for it, as they were.
-- depends_on: {{ ref('labelclock__reports') }}
{% call labelclock.register_guard() %}
with found as (
    {{ labelclock.select_report_checksums(labelclock.stored('reports')) }}
)

select distinct
    'report ' || recorded.covered_load_id || ' recorded ' || recorded.row_count || ' rows, and the '
    || coalesce(found.row_count, 0) || ' that are stored differ. The table `reports` was changed outside dbt; '
    || 'restore it from a backup.' as problem
from {{ labelclock.stored('checksums') }} as recorded
left join found on recorded.covered_load_id = found.report_number
where
    recorded.ledger_name = 'reports'
    and (
        recorded.row_count <> coalesce(found.row_count, 0)
        or (recorded.checksum <> found.checksum and recorded.hash_probe = {{ labelclock.hash_probe() }})
    )
{% endcall %}
