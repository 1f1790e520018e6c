{#- A checkpoint is a row of `load_sources`: what one load read from one source, and where the next may start. -#}

{#- The latest checkpoint of each source, by (kind, name, revision). -#}
{% macro read_checkpoints(load) %}
    {% set query %}
        select source_kind, source_name, revision, load_id, loaded_at, is_emptied, reading, bookmark
        from (
            select *, row_number() over (partition by source_kind, source_name, revision order by load_id desc) as recency
            from {{ labelclock.stored('load_sources') }}
            where {{ labelclock.is_committed(load) }}
        ) as checkpoints
        where recency = 1
    {% endset %}
    {% set checkpoints = {} %}
    {% for row in labelclock.fetch_records(query, labelclock.ledger_columns().load_sources) %}
        {% do checkpoints.update({(row.source_kind, row.source_name, row.revision): row}) %}
    {% endfor %}
    {% do return(checkpoints) %}
{% endmacro %}


{% macro write_checkpoints(sources, load) %}
    {% set checkpoints = [] %}
    {% for source in sources %}
        {% do checkpoints.append(dict(source,
            source_kind=source.kind, source_name=source.name, invocation_id=invocation_id,
            load_id=load.load_id, previous_load_id=load.previous_load_id, loaded_at=load.loaded_at,
            reading=labelclock.to_json(source.column_mapping), bookmark=labelclock.to_json(source.next_bookmark),
        )) %}
    {% endfor %}
    {% do labelclock.append_records(labelclock.stored('load_sources'), labelclock.ledger_columns().load_sources, checkpoints) %}
{% endmacro %}


{#-
    Refuses a declaration that would read stored rows differently. Returns {key: {sql, since}}, where `since` is the
    load from which rows hold that key: a slice that was added later is NULL in older rows, and no conflict.
-#}
{% macro validate_column_mapping(declaration, checkpoint, load) %}
    {% set stored = fromjson(checkpoint.reading) if checkpoint else {} %}
    {% set declared = labelclock.reading(declaration) %}
    {% set optional_keys = ['contract_version', 'overridden', 'origin', 'definition_version', 'heartbeat'] + labelclock.exposure_keys()
        + (['model_version'] if declaration.kind == 'predictions' else []) %}
    {% set mapping = {} %}
    {% for key in dict(stored, **declared) %}
        {% set old_sql, new_sql = stored.get(key, {}).get('sql'), declared.get(key) %}
        {% set is_optional = key.startswith('slice_') or key in optional_keys %}
        {% if checkpoint and old_sql != new_sql and not (is_optional and none in [old_sql, new_sql]) %}
            {% do labelclock.refuse(declaration.title ~ ' changed `' ~ key ~ '` from `' ~ (old_sql or '(not set)') ~ '` to `'
                ~ (new_sql or '(not set)') ~ '`, but its stored rows were read the old way. Nothing was written. Undo the change, or write '
                ~ '`revision: ' ~ (declaration.revision + 1) ~ '` to read the source afresh; the old rows stay stored.') %}
        {% endif %}
        {% set since = stored[key].since if old_sql and stored[key].since else load.load_id %}
        {% do mapping.update({key: {'sql': new_sql or old_sql, 'since': since if new_sql else none}}) %}
    {% endfor %}
    {% do return(mapping) %}
{% endmacro %}
