{{ config(alias='published_reports', pre_hook=['{{ labelclock.publish() }}', '{{ labelclock.seal_reports() }}']) }}

-- depends_on: {{ ref('labelclock__model_metrics') }}, {{ ref('labelclock__reports') }}
select distinct
    report_name,
    report_number,
    report_rows,
    published_at,
    cutoff,
    load_id
from {{ labelclock.stored('reports') }}
