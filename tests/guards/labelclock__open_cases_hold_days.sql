{{ config(severity='warn') }}

{% call labelclock.register_guard() %}
select
    label_name,
    prediction_id,
    'still open at maturity, so no row predicted on ' || cast(predicted_at as date) || ' is usable' as problem
from {{ labelclock.stored('labels') }}
where status = 'provisional' and is_held
{% endcall %}
