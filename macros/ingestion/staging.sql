{#-
    Copies what a load needs of each source into a scratch table, in one statement. Every later step reads that copy, and
    the next bookmark is derived from it, so a source that changes meanwhile cannot lose a row.

    A bookmark has the greatest `loaded_at` that was read, and the count and checksum of the rows up to it. While those rows
    keep that checksum, only later ones are staged. If one committed late, was edited or was deleted, all are. That is right
    for any column, so without `loaded_at` the row's own time serves.

    Under `lookback` no checksum is taken. The rows from that long before the bookmark on count as new.
-#}

{% macro stage_sources(sources, load) %}
    {% do labelclock.plan_source_reads(sources, load) %}
    {% for source in sources %}
        {% set staged = labelclock.store_scratch_rows(
            load, 'staged_' ~ loop.index, labelclock.select_parsed_rows(source, labelclock.get_read_condition(source), load)) %}
        {% do source.update(staged=staged, index=loop.index) %}
    {% endfor %}
    {% do labelclock.summarize_staged_rows(sources, load) %}
{% endmacro %}


{% macro get_arrival_field(source) %}
    {% do return(source.fields.get('loaded_at') or source.fields[source.arrival_time]) %}
{% endmacro %}


{% macro get_source_checksum(source) %}
    {% do return(labelclock.row_checksum(source.fields.values() | map(attribute='column') | list)) %}
{% endmacro %}


{% macro is_past_bookmark(source, column) -%}
    {{ column }} > cast({{ labelclock.text_literal(source.bookmark.through) }} as {{ labelclock.get_arrival_field(source).type }})
{%- endmacro %}


{#-
    Sets `is_full_read`, `lookback_seconds`, and `is_reread` if either makes the read include stored rows. A bookmark is valid
    only under the `signature` that it was written with.
-#}
{% macro plan_source_reads(sources, load) %}
    {% set resumable = [] %}
    {% for source in sources %}
        {% set arrival = labelclock.get_arrival_field(source) %}
        {% set signature = [arrival.sql, arrival.type, source.get('deleted'), load.correction_id, source.erased.erasure_id if source.erased else 0] %}
        {% set has_bookmark = source.bookmark and source.bookmark.get('signature') == signature and source.bookmark.through is not none %}
        {% set lookback_seconds = labelclock.get_lookback_seconds(source, load) if has_bookmark else none %}
        {% do source.update(signature=signature, is_full_read=not lookback_seconds, lookback_seconds=lookback_seconds, is_reread=true) %}
        {% do resumable.append(source) if has_bookmark and not source.lookback %}
    {% endfor %}
    {% set query %}
        {%- for source in resumable %}
        select
            {{ loop.index0 }} as source_index,
            count(*) as row_count,
            {{ labelclock.as_text('coalesce(sum(' ~ labelclock.get_source_checksum(source) ~ '), 0)') }} as checksum
        from ({{ labelclock.raw_rows(source) }}) as raw
        where not coalesce({{ labelclock.is_past_bookmark(source, labelclock.get_arrival_field(source).column) }}, false)
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    {% endset %}
    {% for row in (labelclock.fetch(query) if resumable else []) %}
        {% set source = resumable[row.source_index | int] %}
        {% set is_changed = [row.row_count | int, row.checksum | int] != source.bookmark.rows | map('int') | list %}
        {% do source.update(is_full_read=is_changed, is_reread=is_changed) %}
    {% endfor %}
{% endmacro %}


{#- The versions of an outcome are compared with each other, so a new one brings the others along. -#}
{% macro get_read_condition(source) -%}
    {%- if source.is_full_read %}{% do return('true') %}{% endif -%}
    {%- set id = labelclock.read_key('raw_id', source.fields.id.kind) -%}
    {%- set is_new = labelclock.is_inside_lookback(source) if source.lookback_seconds
        else labelclock.is_past_bookmark(source, labelclock.get_arrival_field(source).column) -%}
    {%- if source.kind == 'outcomes' -%}
    coalesce({{ id }}, '') in (select coalesce({{ id }}, '') from ({{ labelclock.raw_rows(source) }}) as raw where {{ is_new }})
    {%- else -%}
    {{ is_new }}
    {%- endif -%}
{%- endmacro %}


{#- One row from the future must not move the start past the others. -#}
{% macro is_inside_lookback(source) -%}
    {%- set arrival = labelclock.get_arrival_field(source) -%}
    ({{ arrival.column }} is null or {{ arrival.column }} >= least(
        cast({{ labelclock.text_literal(source.bookmark.through) }} as {{ arrival.type }}),
        cast('{{ source.checkpoint.loaded_at }}' as {{ arrival.type }})
    ) - interval '{{ source.lookback_seconds }}' second)
{%- endmacro %}


{#- Sets each source's `summary`, `next_bookmark`, `is_emptied` and `read_at`. -#}
{% macro summarize_staged_rows(sources, load) %}
    {% set query %}
        {%- for source in sources %}
        {%- set is_new = 'true' if source.is_reread else labelclock.is_past_bookmark(source, 'arrival') %}
        select
            {{ loop.index0 }} as source_index,
            count(*) as staged_count,
            count(problem) as unreadable_count,
            count(case when {{ is_new }} then 1 end) as new_count,
            count(case when {{ is_new }} and problem is null then 1 end) as new_readable_count,
            {{ labelclock.as_text('coalesce(sum(case when ' ~ is_new ~ ' then row_checksum end), 0)') }} as new_checksum,
            {{ labelclock.as_text('max(arrival)') }} as through,
            min({{ source.event_time }}) as oldest_event_time,
            min({{ source.arrival_time }}) as oldest_arrival_time,
            min(case when {{ is_new }} then {{ source.arrival_time }} end) as oldest_new_time,
            max(case when problem is null then {{ source.arrival_time }} end) as newest_time,
            count({{ 'case when observed_at < occurred_at then 1 end' if 'observed_at' in source.fields else 'null' }}) as reversed_count,
            count({{ 'case when is_withheld then 1 end' if 'withheld' in source.fields else 'null' }}) as withheld_count,
            {{ labelclock.instant_to_utc('current_timestamp') }} as read_at
        from {{ source.staged }}
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    {% endset %}
    {% set types = dict(
        dict.fromkeys(['source_index', 'staged_count', 'unreadable_count', 'new_count', 'new_readable_count', 'reversed_count', 'withheld_count'], 'bigint'),
        **dict.fromkeys(['oldest_event_time', 'oldest_arrival_time', 'oldest_new_time', 'newest_time', 'read_at'], 'timestamp')
    ) %}
    {% for summary in labelclock.fetch_records(query, types) %}
        {% set source = sources[summary.source_index] %}
        {% set earlier = {'rows': [0, 0], 'through': none} if source.is_reread else source.bookmark %}
        {% set row_count = earlier.rows[0] | int + summary.new_count %}
        {% set newest_stored_time = labelclock.get_newest_stored_time(source, load) %}
        {% do source.update(
            summary=summary,
            newest_stored_time=newest_stored_time,
            read_at=[summary.read_at, load.loaded_at] | max,
            is_emptied=source.had_rows and not row_count,
            next_bookmark={
                'signature': source.signature,
                'through': summary.through if summary.new_count else earlier.through,
                'rows': [row_count, (earlier.rows[1] | int + summary.new_checksum | int) | string],
                'newest_time': [newest_stored_time or '', [summary.newest_time or '', load.loaded_at] | min] | max or none,
            },
        ) %}
    {% endfor %}
{% endmacro %}


{#- The newest `arrival_time` before this load. It is capped, so that one row from the future does not make all others look late. -#}
{% macro get_newest_stored_time(source, load) %}
    {% if not source.checkpoint or source.bookmark.get('signature') == source.signature %}
        {% do return(source.bookmark.newest_time if source.checkpoint else none) %}
    {% endif %}
    {% set query %}
        select max({{ source.arrival_time }}) as newest_time
        from ({{ labelclock.select_stored_events(source, load) }}) as stored
        where {{ source.arrival_time }} <= {{ labelclock.time_literal(load.loaded_at) }}
    {% endset %}
    {% do return(labelclock.fetch_records(query, {'newest_time': 'timestamp'})[0].newest_time) %}
{% endmacro %}


{#- The staged rows with all content columns, without those of erased people. -#}
{% macro select_staged_rows(source) -%}
{%- set staged_columns, types = labelclock.list_staged_columns(source), labelclock.ledger_columns()[source.ledger] -%}
{%- set defaults = {
    'is_eligible': 'true', 'is_withheld': 'false', 'state': "'confirmed'",
    'type': labelclock.lower_case(labelclock.text_literal(source.name | trim)),
} -%}
{%- set rows -%}
    select
        event_id,
        {%- for column in labelclock.list_content_columns(source) %}
        {% if column not in staged_columns %}{{ defaults.get(column) or labelclock.null_of(types[column]) }} as {% endif %}{{ adapter.quote(column) }},
        {%- endfor %}
        problem,
        raw_values
    from {{ source.staged }}
{%- endset -%}
{{ labelclock.exclude_erased_rows(source, rows) if source.erased else rows }}
{%- endmacro %}


{#- The staged rows that may be stored. A voided row stays out while the source holds it unchanged. -#}
{% macro select_readable_rows(source, load) -%}
    {#- These can differ from the voided row without a repair: they were amended, or declared later. -#}
    {%- set ignored_columns = ['origin', 'definition_version'] if source.kind == 'outcomes' else labelclock.list_amendable_columns()
        + source.slices | list + labelclock.exposure_keys() + ['model_version', 'contract_version', 'overridden'] -%}
    select *
    from ({{ source.staged_rows }}) as staged
    where problem is null
    {%- if (source.kind, source.name) in load.voids %} and not exists (
        select 1
        from (
            select * from {{ labelclock.stored(source.ledger) }}
            where {{ labelclock.has_source_name(source.name) }} and {{ labelclock.is_voided(source.kind, source.name, load) }}
        ) as voided
        where voided.{{ source.id_column }} = staged.event_id and {{ labelclock.has_same_content(
            dict(source, column_mapping={}), 'staged', 'voided', ignored_columns) }}
    )
    {%- endif %}
{%- endmacro %}
