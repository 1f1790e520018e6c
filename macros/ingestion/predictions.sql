{#- Stores predictions and further scores. An id keeps its first content, except for what an amendment may change. -#}

{#- The readable rows that differ from what is stored, with `stored_id` and the stored values that may be amended. -#}
{% macro stage_prediction_changes(source, load) %}
    {% if not source.checkpoint %}
        {% do source.update(changes='(select readable.*, ' ~ labelclock.null_of('text') ~ ' as stored_id from (' ~ source.readable_rows ~ ') as readable)') %}
        {% do return(none) %}
    {% endif %}
    {% set query %}
        select
            staged.*,
            {%- for column in labelclock.list_amendable_columns() if source.kind == 'predictions' %}
            stored.{{ column }} as stored_{{ column }},
            {%- endfor %}
            stored.event_id as stored_id
        from ({{ source.readable_rows }}) as staged
        left join ({{ labelclock.select_stored_among(source, load, source.staged) }}) as stored on staged.event_id = stored.event_id
        where stored.event_id is null or not ({{ labelclock.has_same_content(source, 'staged', 'stored') }})
    {% endset %}
    {% do source.update(changes=labelclock.store_scratch_rows(load, 'changes_' ~ source.index, query)) %}
{% endmacro %}


{% macro append_predictions(source, load) %}
    {% set columns = dict(labelclock.ledger_columns()[source.ledger], **source.slices) %}
    {% set content, id_hash = labelclock.quoted_list(labelclock.list_content_columns(source)), labelclock.row_hash(['event_id']) %}
    {% set query %}
        with repeated as (
            {{ labelclock.repeated_values('select ' ~ id_hash ~ ' as value from ' ~ source.changes ~ ' as changes where stored_id is null') }}
        ),

        -- Only ids whose hash repeats are sorted by their content.
        first_copies as (
            select event_id, {{ content }}
            from {{ source.changes }} as changes
            left join repeated on {{ id_hash }} = repeated.value
            where stored_id is null and repeated.value is null
            union all
            select event_id, {{ content }}
            from (
                select *, row_number() over (partition by event_id order by {{ labelclock.get_content_order(source) }}) as copy_number
                from {{ source.changes }} as changes
                where stored_id is null and {{ id_hash }} in (select value from repeated)
            ) as copies
            where copy_number = 1
        )

        select {{ labelclock.list_replacing(columns, {
            source.id_column: 'event_id', 'source_name': labelclock.text_literal(source.name), 'revision': source.revision,
            'load_id': load.load_id, 'is_backfilled': labelclock.is_backfilled(source, load),
        }) }}
        from first_copies
    {% endset %}
    {% do labelclock.append_rows(labelclock.stored(source.ledger), columns, query) %}
{% endmacro %}


{#- The `predicted_at` below which a new row is a backfill, or none if no staged row is that old. -#}
{% macro get_backfill_limit(source) %}
    {% if not source.newest_stored_time or not source.summary.oldest_new_time or not (source.score or source.decision) %}
        {% do return(none) %}
    {% endif %}
    {% set limit = labelclock.shift_time(source.newest_stored_time, -labelclock.duration_bounds(source.backfill_after).longest) %}
    {% do return(limit if source.summary.oldest_new_time < limit else none) %}
{% endmacro %}


{#- True or NULL. A score that was stored in time and returns after a revert or a void is no backfill. -#}
{% macro is_backfilled(source, load) -%}
    {%- if source.backfill_limit -%}
    case when predicted_at < {{ labelclock.time_literal(source.backfill_limit) }}
        {%- if load.corrected_load_id %} and not exists (
            select 1 from {{ labelclock.stored(source.ledger) }} as earlier
            where {{ labelclock.has_source_name(source.name) }} and {{ labelclock.is_committed(load) }} and earlier.is_backfilled is null
                and earlier.{{ source.id_column }} = first_copies.event_id and earlier.score is not distinct from first_copies.score
        )
        {%- endif %} then true end
    {%- else -%}
    {{ labelclock.null_of('boolean') }}
    {%- endif -%}
{%- endmacro %}


{#- A row amends a prediction only if the source no longer holds the stored values. Otherwise the two rows conflict. -#}
{% macro append_amendments(source, load) %}
    {% set amendable = labelclock.list_amendable_columns() %}
    {% set query %}
        with stored as (
            {{ labelclock.select_stored_among(source, load, source.changes) }}
        ),

        replaced as (
            select event_id, predicted_at as stored_predicted_at, entity as stored_entity
            from stored
            where event_id in (select event_id from {{ source.changes }}) and not exists (
                select 1 from ({{ source.readable_rows }}) as staged
                where staged.event_id = stored.event_id
                    {%- for column in amendable %} and staged.{{ column }} is not distinct from stored.{{ column }}{% endfor %}
            )
        )

        select
            event_id, {{ amendable | join(', ') }}, is_entity_changed, {{ labelclock.time_literal(load.loaded_at) }},
            {{ labelclock.stamp_load(source, load) }}
        from (
            select
                changes.event_id, {{ amendable | join(', ') }},
                entity is distinct from replaced.stored_entity as is_entity_changed,
                row_number() over (partition by changes.event_id order by {{ labelclock.get_content_order(source) }}) as copy_number
            from {{ source.changes }} as changes
            inner join replaced on changes.event_id = replaced.event_id and predicted_at = stored_predicted_at
        ) as copies
        where copy_number = 1
    {% endset %}
    {% do labelclock.append_rows(labelclock.stored('prediction_amendments'), labelclock.ledger_columns().prediction_amendments, query) %}
{% endmacro %}
