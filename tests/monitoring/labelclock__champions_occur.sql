{{ config(severity='warn') }}

-- A misspelt champion would leave its guardrail unknown for ever.
{% call labelclock.register_guard() %}
select
    label_name,
    'the champion `' || champion || '` has no row that can be compared. Write it as the versions are stored, such as `'
    || min(model_version) || '`.' as problem
from {{ ref('labelclock__comparisons') }}
where reason = 'no_champion'
group by label_name, champion
{% endcall %}
