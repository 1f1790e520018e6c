{#-
    The proofs of a feed's watermark that do not come from its stored outcomes. They are read first, so that none covers a
    row that arrived after staging.
-#}

{% macro select_raw_heartbeats(feed) -%}
    select {{ feed.heartbeat.sql }} as raw_at from {{ feed.heartbeat.table }}
{%- endmacro %}


{% macro select_heartbeats(feed) -%}
    select {{ labelclock.read_time('raw_at', feed.heartbeat.kind, feed.timezone, 'next_day') }} as heartbeat_at, raw_at
    from ({{ labelclock.select_raw_heartbeats(feed) }}) as raw
{%- endmacro %}


{% macro stage_heartbeats(feed, load) %}
    {% set query %}
        select distinct heartbeat_at, case when heartbeat_at is null then 'at=' || {{ labelclock.as_text('raw_at') }} end as raw_values
        from ({{ labelclock.select_heartbeats(feed) }}) as staged
        where {{ labelclock.is_given('raw_at', feed.heartbeat.kind) }} and not exists (
            select 1 from {{ labelclock.stored('heartbeats') }} as stored
            where stored.heartbeat_at = staged.heartbeat_at and {{ labelclock.of_source(feed.name, feed.revision, load) }}
        )
    {% endset %}
    {% do feed.update(staged_heartbeats=labelclock.store_scratch_rows(load, 'heartbeats_' ~ load.scratch_tables | length, query)) %}
{% endmacro %}


{% macro append_heartbeats(feed, load) %}
    {% do labelclock.append_rows(labelclock.stored('heartbeats'), labelclock.ledger_columns().heartbeats,
        'select heartbeat_at, ' ~ labelclock.stamp_load(feed, load) ~ ' from ' ~ feed.staged_heartbeats ~ ' where heartbeat_at is not null') %}
{% endmacro %}


{#- A bare date is read as the end of its day, so today's is in the future. It still proves the start of that day. -#}
{% macro get_date_watermark(feed, load) %}
    {% set field = feed.heartbeat or (feed.fields.get('observed_at') if feed.watched_through == 'latest_event' else none) %}
    {% if not field or field.kind not in ['date', 'text'] %}
        {% do return(none) %}
    {% endif %}
    {% set load_time = labelclock.time_literal(load.loaded_at) %}
    {% set query %}
        select max(day_start) as day_start
        from (
            select {{ labelclock.read_time('raw_at', field.kind, feed.timezone) }} as day_start
            from (
                select distinct {{ 'raw_at' if feed.heartbeat else 'raw_observed_at' }} as raw_at
                from ({{ labelclock.select_raw_heartbeats(feed) if feed.heartbeat else labelclock.raw_rows(feed) }}) as raw
                where length({{ labelclock.read_text('raw_at' if feed.heartbeat else 'raw_observed_at', field.kind) }}) = 10
            ) as dates
        ) as days
        where day_start <= {{ load_time }} and day_start > {{ labelclock.add_seconds(load_time, -86400) }}
    {% endset %}
    {% do return(labelclock.fetch_records(query, {'day_start': 'timestamp'})[0].day_start) %}
{% endmacro %}
