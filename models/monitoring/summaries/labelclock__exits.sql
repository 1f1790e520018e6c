{{ config(alias='exits') }}
{%- set monitoring = labelclock.monitoring() %}
{%- set watched = 'coalesce(graded.watched_through, graded.window_start)' %}
{%- set times = {
    'event': 'case when graded.label = 1 then graded.outcome_at end',
    'competing': 'graded.competing_at',
    'open': 'case when graded.label is null then graded.open_at end',
    'stopped': 'graded.stopped_at',
    'window_end': 'case when graded.competing_at is null then graded.window_end end',
    'watched': 'case when not graded.is_mature then ' ~ watched ~ ' end',
} %}

with settings as (
    {{ labelclock.monitor_settings(monitoring) }}
),

timed as (
    select
        {{ labelclock.grain_columns(monitoring, 'graded') }},
        graded.sign,
        graded.is_settled,
        {%- for name, time in times.items() %}
        {%- set elapsed = labelclock.micros_between('graded.window_start', time) %}
        {{ labelclock.ratio(elapsed, 'settings.step_seconds * 1000000') }} as {{ name }}_time,
        {%- endfor %}
        {{ labelclock.ratio('settings.grace_seconds', 'settings.step_seconds') }} as grace
    from {{ ref('labelclock__graded') }} as graded
    inner join settings on graded.label_name = settings.label_name
    where
        settings.silence = 'negative' and graded.is_followed and graded.window_start is not null
        and graded.status not in ('ineligible', 'withheld')
),

-- An outcome that is not reported yet looks like survival, so follow-up ends a grace before the watch, for all rows.
followed as (
    select
        *,
        floor(least(open_time, stopped_time, window_end_time, watched_time - grace)) as last_step,
        ceil(least(event_time, competing_time)) as ending_step,
        coalesce(event_time <= least(event_time, competing_time), false) as ends_by_event
    from timed
),

exits as (
    select
        {{ labelclock.grain_columns(monitoring) }},
        sign,
        is_settled,
        case when has_ended then greatest(ending_step, 1) else last_step end as step,
        case when not has_ended then 0 when ends_by_event then 1 else 2 end as cause
    from (
        select
            *,
            ending_step is not null and coalesce(greatest(ending_step, 1) <= last_step, true) as has_ended
        from followed
    ) as judged
),

counted as (
    select
        {{ labelclock.grain_columns(monitoring) }},
        step,
        cause,
        is_settled,
        sum(sign) as row_count
    from exits
    where step >= 1
    group by {{ labelclock.grain_columns(monitoring) }}, step, cause, is_settled
),

changes as (
    {{ labelclock.by_grain(monitoring, 'counted') }}
)

{{ labelclock.merge_summary('changes', ['group_key', 'step', 'cause'], {'row_count': 'bigint'}) }}
