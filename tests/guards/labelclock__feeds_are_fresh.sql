{{ config(severity='warn') }}

{% call labelclock.register_guard() %}
select
    feed_name,
    'this feed is stalled. It was watched through '
    || coalesce({{ labelclock.as_text('watched_through') }} || ' UTC', 'no time yet') || ' (rows waiting: '
    || rows_waiting || ', labels waiting: ' || labels_waiting || '). If it is only quiet, give it a heartbeat or raise '
    || '`stalled_after`.' as problem
from {{ ref('labelclock__feed_status') }}
where is_stalled
{% endcall %}
