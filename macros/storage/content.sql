{#- The columns of an event that come from its source, and how two rows compare on them. -#}

{#- The id is not among them. The order settles which of two tied rows is kept. -#}
{% macro list_content_columns(source) %}
    {% if source.kind == 'predictions' %}
        {% do return(['predicted_at', 'entity', 'score', 'decision', 'is_eligible', 'is_withheld', 'model_version', 'contract_version',
            'overridden'] + labelclock.exposure_keys() + source.slices | sort) %}
    {% elif source.kind == 'scores' %}
        {% do return(['predicted_at', 'prediction_id', 'score', 'decision', 'is_served', 'model_version']) %}
    {% endif %}
    {% do return(['occurred_at', 'observed_at', 'sequence', 'state', 'type', 'prediction_id', 'entity', 'value', 'case_id',
        'origin', 'definition_version']) %}
{% endmacro %}


{#- Those that the declaration maps. The others are constants. -#}
{% macro list_staged_columns(source) %}
    {% set columns = [] %}
    {% for column in labelclock.list_content_columns(source)
        if column.removeprefix('is_') in source.fields or (source.kind, column) == ('scores', 'prediction_id') %}
        {% do columns.append(column) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{% macro list_amendable_columns() %}{% do return(['entity', 'is_eligible', 'is_withheld']) %}{% endmacro %}


{#- Whether a source row equals a stored row. A column that was declared after the row was stored is not compared. -#}
{% macro has_same_content(source, staged, stored, ignored_columns=[]) -%}
    {#- A load retracts an outcome by its state, even if the feed declares none. -#}
    {%- for column in (labelclock.list_staged_columns(source) + (['state'] if source.kind == 'outcomes' else [])) | unique
        if column not in ignored_columns -%}
        {%- set name, since = adapter.quote(column), source.column_mapping.get(column, {}).get('since') %}
        {{ 'and' if not loop.first }} (
            {{- staged }}.{{ name }} {{ '=' if column.endswith('_at') and not column.startswith('slice_') else 'is not distinct from' }} {{ stored }}.{{ name }}
            {%- if since and since > 1 %} or {{ stored }}.load_id < {{ since }}{% endif %})
    {%- endfor -%}
{%- endmacro %}


{% macro get_content_order(source) -%}
    {% for column in labelclock.list_staged_columns(source) %}{{ adapter.quote(column) }} nulls last{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{#- A source's active rows under the name `event_id`: every version of an outcome, and each prediction as it is amended. -#}
{% macro select_stored_events(source, load) -%}
    select {{ labelclock.ledger_columns()[source.ledger] | first }} as event_id, events.*
    {%- if source.kind == 'predictions' %}
    from ({{ labelclock.stored_predictions({'set_name': source.name, 'set_revision': source.revision, 'cutoff': load.loaded_at}, load) }}) as events
    {%- else %}
    from {{ labelclock.stored(source.ledger) }} as events
    where {{ labelclock.of_source(source.name, source.revision, load, source.kind) }}
    {%- endif %}
{%- endmacro %}


{#- The highest-ranking version of each outcome, with the time at which its first version was observed. -#}
{% macro select_current_outcomes(feed, load, condition='true') -%}
    select *
    from (
        select
            versions.*,
            row_number() over (partition by event_id order by {{ labelclock.version_order() }}) as recency,
            min(observed_at) over (
                partition by event_id order by {{ labelclock.version_order() }} rows between unbounded preceding and unbounded following
            ) as first_observed_at
        from ({{ labelclock.select_stored_events(feed, load) }}) as versions
        where {{ condition }}
    ) as ranked
    where recency = 1
{%- endmacro %}


{#- An outcome's stored versions, the highest-ranking first. -#}
{% macro version_order() -%}
    rank_time desc, rank_sequence desc nulls last, rank_state desc, edit_number desc, version_number desc
{%- endmacro %}


{% macro stamp_load(source, load) -%}
    {{ labelclock.text_literal(source.name) }} as source_name, {{ source.revision }} as revision, {{ load.load_id }} as load_id
{%- endmacro %}


{#- The latest row of each of a source's rejections that is not closed. -#}
{% macro select_open_rejections(source, load) -%}
    select *
    from (
        select rejections.*, row_number() over (partition by rejection_key order by load_id desc) as recency
        from {{ labelclock.stored('rejections') }} as rejections
        where source_kind = '{{ source.kind }}' and {{ labelclock.of_source(source.name, source.revision, load) }}
    ) as ranked
    where recency = 1 and status <> 'closed'
{%- endmacro %}


{#-
    On a small read the filter on ids changes no result, but lets DuckDB skip blocks, and saves Spark a shuffle. Under
    `lookback` an old prediction's id is not looked for. An outcome's always is, since its versions are numbered.
-#}
{% macro select_stored_among(source, load, rows) -%}
    select * from ({{ labelclock.select_stored_events(source, load) }}) as stored
    where true
    {%- if source.lookback_seconds and source.kind != 'outcomes' and source.summary.oldest_event_time %}
        and predicted_at >= {{ labelclock.time_literal(labelclock.shift_time(source.summary.oldest_event_time, -source.lookback_seconds)) }}
    {%- endif %}
    {%- if source.summary.staged_count <= 1000000 %}
        and event_id in (select {{ labelclock.hint_small('given_rows') }} event_id from {{ rows }} as given_rows)
    {%- endif %}
{%- endmacro %}
