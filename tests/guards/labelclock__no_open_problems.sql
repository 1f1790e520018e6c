-- The load has held the watermark, so `training_set` is built first: it then loses the rows that a gap puts in doubt.
-- depends_on: {{ ref('labelclock__training_set') }}
{% call labelclock.register_guard() %}
{{ labelclock.select_open_problems('error') }}
{% endcall %}
