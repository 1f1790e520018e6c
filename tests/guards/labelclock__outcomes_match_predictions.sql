-- A wrong join key is the quietest way to get all zeros.
-- depends_on: {{ labelclock.stored('labels') }}
{% call labelclock.register_guard() %}
{{ labelclock.select_join_problems(is_tolerated=false) }}
{% endcall %}
