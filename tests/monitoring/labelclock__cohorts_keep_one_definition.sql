{{ config(severity='warn') }}

{% call labelclock.register_guard() %}
select distinct
    label_name,
    'the cohort from ' || {{ labelclock.as_text('period_start') }} || ' has positives that were recorded under '
    || 'more than one `definition_version`, so its rate may not be comparable.' as problem
from {{ ref('labelclock__maturity_curve') }}
where grain = 'period' and mixes_definitions
{% endcall %}
