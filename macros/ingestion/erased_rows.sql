{#- Ingestion reads a source as an erasure would have left it. -#}

{% macro exclude_erased_rows(source, rows) -%}
    {%- if source.kind == 'outcomes' -%}
        {#- A version that moves a stored outcome to an erased person is stored redacted, so that the old version stops counting. -#}
        select event_id, problem, raw_values, {{ labelclock.list_replacing(labelclock.list_content_columns(source), labelclock.get_redacted_columns()) }}
        from ({{ labelclock.with_kept_keys(source.erased, source.name, rows) }}) as redacted
        left join (
            select distinct outcome_id as stored_id from {{ labelclock.stored('outcome_events') }}
            where {{ labelclock.of_source(source.name, source.revision, source.erased.load) }}
        ) as stored on event_id = stored_id
        where not is_wiped or (stored_id is not null and problem is null)
    {%- elif source.kind == 'scores' -%}
        select * from ({{ rows }}) as all_rows where not {{ labelclock.is_erased_id(source.erased, [source.predictions]) }}
    {%- else -%}
        select * from ({{ rows }}) as all_rows
        where not {{ labelclock.is_erased_id(source.erased, [source.name], 'event_id') }}
            and not {{ labelclock.is_erased_entity(source.erased, 'predictions', source.name) }}
    {%- endif -%}
{%- endmacro %}


{#- An erased person's new rows bring new ids, by which further rows name them. Their new predictions are missing data too. -#}
{% macro record_erased_arrivals(source) %}
    {% set rows = labelclock.select_staged_rows(dict(source, erased=none)) %}
    {% if source.kind == 'predictions' %}
        {% set rows %}
            select staged.*, event_id as prediction_id
            from ({{ rows }}) as staged
            where {{ labelclock.is_erased_entity(source.erased, 'predictions', source.name) }}
                and not {{ labelclock.is_erased_id(source.erased, [source.name], 'event_id') }}
                and not exists (
                    select 1 from ({{ labelclock.select_stored_events(source, source.erased.load) }}) as stored
                    where stored.event_id = staged.event_id
                )
        {% endset %}
        {% do labelclock.append_erased_predictions(source, 'select * from (' ~ rows ~ ') as erased where problem is null', [], source.erased.load, invocation_id) %}
    {% endif %}
    {% do labelclock.record_erased_ids(source.erased, source.kind, source.name, rows) %}
{% endmacro %}
