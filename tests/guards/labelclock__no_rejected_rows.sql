-- A rejected row might be the outcome that turns a 0 into a 1, so this stops what is built on the labels.
-- depends_on: {{ labelclock.stored('labels') }}
{% call labelclock.register_guard() %}
{{ labelclock.select_rejection_problems() }}
{% endcall %}
