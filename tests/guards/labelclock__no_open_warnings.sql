{{ config(severity='warn') }}

{% call labelclock.register_guard() %}
{{ labelclock.select_open_problems('warning') }}
{% endcall %}
