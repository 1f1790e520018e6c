{#- Ids and keys that come back in another format. -#}

{#- What padding, a prefix, hyphens and letter case leave unchanged. -#}
{% macro extract_digits(key) -%}
    trim(leading '0' from translate({{ key }}, translate({{ key }}, '0123456789', ''), ''))
{%- endmacro %}


{#- A new id is a duplicate if a stored row has its time and its digits, or is the only other one with its content and is gone. -#}
{% macro find_id_format_change(source, load) %}
    {% set event_time = source.event_time %}
    {% set attributes = 'type' if source.kind == 'outcomes' else 'score, model_version' %}
    {% set keys = {'outcomes': 'prediction_id, entity', 'predictions': 'entity', 'scores': 'decision'}[source.kind] %}
    {% set query %}
        with stored as (
            select distinct event_id, {{ event_time }}, {{ attributes }}, {{ keys }} from ({{ labelclock.select_stored_events(source, load) }}) as stored
            where {{ event_time }} >= {{ labelclock.time_literal(source.summary.oldest_event_time) }}
                and {{ event_time }} in (select {{ event_time }} from ({{ labelclock.select_unstored_rows(source, load) }}) as unstored)
        ),

        both_sides as (
            select distinct event_id, {{ event_time }}, {{ attributes }}, {{ keys }}, 1 as is_new, 0 as is_gone
            from ({{ labelclock.select_unstored_rows(source, load) }}) as unstored
            where {{ source.arrival_time }} <= {{ labelclock.time_literal(source.newest_stored_time) }}
            union all
            select stored.*, 0, case when {{ 'staged_id is null' if source.is_full_read else 'false' }} then 1 else 0 end
            from stored
            left join (
                select distinct event_id as staged_id from {{ source.staged }} where event_id in (select event_id from stored)
            ) as staged on event_id = staged_id
        ),

        duplicates as (
            select
                'digits' as method, least(sum(is_new), sum(1 - is_new)) as duplicate_count, least(sum(is_new), sum(is_gone)) as gone_count,
                min(case when is_new = 0 then event_id end) || ' and ' || min(case when is_new = 1 then event_id end) as example,
                {{ event_time }}
            from (select both_sides.*, {{ labelclock.extract_digits('event_id') }} as digits from both_sides) as with_digits
            where digits <> ''
            group by {{ event_time }}, {{ attributes }}, digits
            union all
            select 'content', 1, 1, min(case when is_gone = 1 then event_id end) || ' and ' || min(case when is_new = 1 then event_id end), {{ event_time }}
            from both_sides
            group by {{ event_time }}, {{ attributes }}, {{ keys }}
            having sum(is_new) = 1 and sum(is_gone) = 1
        )

        select
            cast(sum(duplicate_count) as bigint) as duplicate_count, cast(sum(gone_count) as bigint) as gone_count, min(example) as example,
            min({{ event_time }}) as range_start, max({{ event_time }}) as range_end, max(new_count) as new_count
        from duplicates
        cross join (select count(*) as new_count from both_sides where is_new = 1) as new_rows
        where duplicate_count > 0
        group by method
        order by duplicate_count desc
    {% endset %}
    {% for row in labelclock.fetch_records(query, labelclock.get_audit_types()) if row.gone_count >= 20
        or (2 * row.duplicate_count >= row.new_count and (row.gone_count >= 2 or row.duplicate_count >= 20)) %}
        {% do return([labelclock.create_finding('id_format_changed', source,
            'has ' ~ row.duplicate_count ~ ' new ids for rows that are stored under another id, so they would count twice.',
            'Restore the old format of `id` in the source or its staging model. If they are different events, ' ~ labelclock.describe_acceptance(false),
            dict(row, expected_count=0, actual_count=row.duplicate_count, example='For example: ' ~ row.example ~ '.'))]) %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}


{% macro select_unstored_rows(source, load) -%}
    {%- if source.kind == 'outcomes' -%}
    select * from ({{ source.readable_rows }}) as staged
    where not exists (select 1 from ({{ labelclock.select_stored_events(source, load) }}) as stored where stored.event_id = staged.event_id)
    {%- else -%}
    select * from {{ source.changes }} as changes where stored_id is null
    {%- endif -%}
{%- endmacro %}


{#- As edits or amendments, reformatted keys would detach the stored outcomes from their predictions. -#}
{% macro find_key_format_change(source, load, previous_load) %}
    {% set findings = [] %}
    {% for key in ['prediction_id', 'entity'] if key in source.fields %}
        {% set query %}
            select count(*) as duplicate_count, min(old_key || ' and ' || new_key) as example, min(event_time) as range_start, max(event_time) as range_end
            from (
                {%- if source.kind == 'outcomes' %}
                select stored.{{ key }} as old_key, staged.{{ key }} as new_key, staged.occurred_at as event_time
                from ({{ source.readable_rows }}) as staged
                inner join ({{ labelclock.select_current_outcomes(source, load) }}) as stored on staged.event_id = stored.event_id
                where not exists (select 1 from {{ source.staged }} as kept where kept.event_id = stored.event_id and kept.{{ key }} = stored.{{ key }})
                    and not {{ labelclock.is_key_repair(source, key, 'stored', 'staged', 'false', load, previous_load) }}
                {%- else %}
                select stored_entity as old_key, entity as new_key, predicted_at as event_time from {{ source.changes }}
                {%- endif %}
            ) as pairs
            where old_key <> new_key and (position(lower(old_key) in lower(new_key)) > 0 or position(lower(new_key) in lower(old_key)) > 0)
        {% endset %}
        {% set row = labelclock.fetch_records(query, labelclock.get_audit_types())[0] %}
        {% set compared_count = [source.summary.staged_count, source.bookmark.rows[0] | int] | min %}
        {% if row.duplicate_count >= 2 and 2 * row.duplicate_count >= compared_count %}
            {% do findings.append(labelclock.create_finding('key_format_changed', source,
                'has a new format of `' ~ key ~ '` in ' ~ row.duplicate_count ~ ' stored rows, which would no longer match.',
                'Restore the old format in the source or its staging model. If all sets and feeds changed alike, ' ~ labelclock.describe_acceptance(false),
                dict(row, segment=key, expected_count=0, actual_count=row.duplicate_count, example='For example: ' ~ row.example ~ '.'))) %}
        {% endif %}
    {% endfor %}
    {% do return(findings) %}
{% endmacro %}
