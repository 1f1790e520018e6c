{#-
    The ledger `rejections` tracks each source row that could not be stored. A row's latest status holds:
        rejected   it is in the source
        missing    it left the source without a repair, or is a stored outcome that vanished
        accepted   the user accepted its problem
        closed     it was repaired

    A rejected row that a read no longer finds is closed if it was repaired or is tolerated, and else missing. A missing row
    is closed by a repair, or by declaring `deleted`, and is rejected again if it returns unrepaired. Either can be accepted.
-#}

{#- The sources, as (kind, name, revision), that have ever had a rejection. -#}
{% macro list_sources_with_rejections(load) %}
    {% set query %}
        select distinct source_kind, source_name, revision from {{ labelclock.stored('rejections') }} where {{ labelclock.is_committed(load) }}
    {% endset %}
    {% set keys = [] %}
    {% for row in labelclock.fetch_records(query, labelclock.ledger_columns().rejections) %}
        {% do keys.append((row.source_kind, row.source_name, row.revision)) %}
    {% endfor %}
    {% do return(keys) %}
{% endmacro %}


{#- Runs after the append. `published_watermark` is the least to which a new rejection holds the watermark. -#}
{% macro append_rejections(source, load, published_watermark, accepted_kinds) %}
    {% set columns = labelclock.ledger_columns().rejections %}
    {% set is_tolerated = 'reason in (' ~ labelclock.text_list(source.tolerate) ~ ')' %}
    {% set match_key = "coalesce('id ' || event_id, 'at ' || " ~ labelclock.as_text('event_time') ~ ')' %}
    {% set query %}
        with previous as (
            select *, {{ match_key }} as match_key from ({{ labelclock.select_open_rejections(source, load) }}) as previous
        ),

        rejected as (
            select *, {{ match_key }} as match_key
            from ({{ labelclock.select_rejected_rows(source, load) }}) as rejected
        ),

        -- A repair adds a readable row with the rejected row's id. If it had none, this load stores a row with its time.
        readable_counts as (
            select match_key, count(*) as readable_count
            from (
                select 'id ' || event_id as match_key from {{ source.staged }} where problem is null
                union all
                select 'at ' || {{ labelclock.as_text(source.event_time) }}
                from {{ labelclock.stored(source.ledger) }}
                where {{ labelclock.of_source(source.name, source.revision, load) }} and load_id = {{ load.load_id }}
            ) as readable
            where match_key in (select match_key from previous union all select match_key from rejected)
            group by match_key
        ),

        new_rows as (
            select
                rejection_key,
                case when reason = 'vanished' then 'missing' else 'rejected' end as status,
                event_id, reason, problem, raw_values, event_time, observed_at,
                coalesce(
                    greatest(least(event_time, observed_at), {{ labelclock.time_literal(published_watermark) }}),
                    {{ labelclock.time_literal('1900-01-01') }}
                ) as held_from,
                -- In a log, the other versions of an id are no repair.
                case
                    when {{ 'true' if source.get('history') == 'complete' else 'false' }} and event_id is not null and reason <> 'conflict'
                        then coalesce(readable_count, 0)
                    else 0
                end as sibling_count
            from rejected
            left join readable_counts on rejected.match_key = readable_counts.match_key
            where not exists (
                select 1 from previous
                where previous.rejection_key = rejected.rejection_key and (previous.status <> 'missing' or rejected.reason = 'vanished')
            )
        ),

        transitions as (
            select
                previous.*,
                case
                    when reason = 'vanished' and {{ 'true' if source.get('deleted') else 'false' }} then 'closed'
                    {%- for kind, accepted_load_id in accepted_kinds.items() %}
                    when {{ 'not' if kind == 'rejected_rows' }} reason = 'vanished' and load_id <= {{ accepted_load_id }} then 'accepted'
                    {%- endfor %}
                    -- An incremental read sees all heartbeats, and only new rows.
                    when is_present or (status = 'rejected' and not {{ 'true' if source.is_full_read else "raw_values like 'at=%'" }})
                        then status
                    when {{ is_tolerated }} then 'closed'
                    -- An erasure has removed its id, so no repair can be recognized.
                    when raw_values is null then status
                    -- A row with neither an id nor a time, such as a blank line, stands for no event.
                    when readable_count > sibling_count or match_key is null then 'closed'
                    when status = 'rejected' then 'missing'
                    else status
                end as new_status
            from (
                select previous.*, readable_count, present.rejection_key is not null as is_present
                from previous
                left join readable_counts on previous.match_key = readable_counts.match_key
                left join (select distinct rejection_key from rejected) as present on previous.rejection_key = present.rejection_key
            ) as previous
            where not exists (select 1 from new_rows where new_rows.rejection_key = previous.rejection_key)
        )

        {%- set fields = 'event_id, reason, problem, raw_values, event_time, observed_at, held_from, sibling_count' %}
        select '{{ source.kind }}', rejection_key, status, {{ fields }}, {{ labelclock.stamp_load(source, load) }} from new_rows
        union all
        select '{{ source.kind }}', rejection_key, new_status, {{ fields }}, {{ labelclock.stamp_load(source, load) }}
        from transitions
        where new_status <> status
    {% endset %}
    {% do labelclock.append_rows(labelclock.stored('rejections'), columns, query) %}
{% endmacro %}
