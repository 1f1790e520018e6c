{{ config(severity='warn') }}

{% call labelclock.register_guard() %}
{{ labelclock.rejection_summary(tolerated=true) }}
{% endcall %}
