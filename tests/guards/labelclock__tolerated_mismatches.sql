{{ config(severity='warn') }}

-- depends_on: {{ labelclock.stored('labels') }}
{% call labelclock.register_guard() %}
{{ labelclock.select_join_problems(is_tolerated=true) }}
{% endcall %}
