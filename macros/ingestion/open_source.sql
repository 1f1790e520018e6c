{#- How the user's relations are reached. -#}

{% macro declared_relation(declaration) %}
    {% do return(ref(*declaration.model) if declaration.model else source(*declaration.source)) %}
{% endmacro %}


{#- dbt puts an ephemeral model's SQL into the load's own select only, so other statements bring it along. -#}
{% macro source_table(declaration) %}
    {% set relation = labelclock.declared_relation(declaration) %}
    {% if relation.is_cte %}
        {% do return('(with ' ~ model.extra_ctes | map(attribute='sql') | join(', ') ~ ' select * from ' ~ relation.render() ~ ') as staged') %}
    {% endif %}
    {% do return(relation.render()) %}
{% endmacro %}


{#- Checks a declaration against its relation and its checkpoint, and adds what ingestion needs. It writes nothing. -#}
{% macro open_source(declaration, checkpoint, load) %}
    {% set column_mapping = labelclock.validate_column_mapping(declaration, checkpoint, load) %}
    {% set expressions = dict(declaration.get('slices', {})) %}
    {% set kind = {'predictions': 'prediction set', 'scores': 'score', 'outcomes': 'outcome feed'}[declaration.kind] %}
    {% for key, spec in labelclock.declaration_keys()[kind].items()
        if spec.kind == 'expression' and declaration[key] and (key, declaration[key]) != ('observed_at', 'load_time') %}
        {% do expressions.update({key: declaration[key]}) %}
    {% endfor %}
    {% for part in declaration.entity %}
        {% do expressions.update({'entity' if loop.first else 'entity_' ~ loop.index: part}) %}
    {% endfor %}

    {% set table = labelclock.source_table(declaration) %}
    {% set fields = labelclock.probe(table, expressions, declaration.title) %}
    {% for key, field in fields.items() %}
        {% do field.update(column=adapter.quote('raw_' ~ key)) %}
        {% do labelclock.check_field(declaration.title, key, field) %}
    {% endfor %}

    {% do labelclock.check_lookback(declaration, fields) if declaration.lookback %}

    {% set filter = fields.pop('where', none) %}
    {% set bookmark = fromjson(checkpoint.bookmark) if checkpoint else none %}
    {% do return(dict(declaration,
        table=table,
        filter=filter.sql if filter else none,
        fields=fields,
        column_mapping=column_mapping,
        checkpoint=checkpoint,
        bookmark=bookmark,
        had_rows=checkpoint is not none and (checkpoint.is_emptied or bookmark.rows[0] > 0),
        heartbeat=labelclock.open_times(declaration.get('watched_through')),
        id_column=labelclock.ledger_columns()[declaration.ledger] | first,
        event_time='occurred_at' if declaration.kind == 'outcomes' else 'predicted_at',
        arrival_time='observed_at' if 'observed_at' in fields else 'occurred_at' if declaration.kind == 'outcomes' else 'predicted_at',
    )) %}
{% endmacro %}


{#- A table of heartbeats or of holidays. -#}
{% macro open_times(declaration) %}
    {% if declaration is not mapping %}
        {% do return(none) %}
    {% endif %}
    {% set table = labelclock.source_table(declaration) %}
    {% set field = labelclock.probe(table, {'at': declaration.at}, declaration.title).at %}
    {% do labelclock.check_field(declaration.title, 'at', field) %}
    {% do return(dict(field, table=table)) %}
{% endmacro %}


{% macro check_field(title, key, field) %}
    {% if key in ['predicted_at', 'occurred_at', 'observed_at', 'at', 'time'] and field.kind not in ['instant', 'timestamp', 'date', 'text'] %}
        {% do labelclock.refuse(title ~ ' has a `' ~ key ~ '` of type ' ~ field.type ~ ', which is no time. For seconds since 1970, write `'
            ~ key ~ ': to_timestamp(' ~ field.sql ~ ')`; divide milliseconds by 1000.0 first.') %}
    {% elif key == 'where' and field.kind != 'boolean' %}
        {% do labelclock.refuse(title ~ ' has a `where` of type ' ~ field.type ~ '. Write a condition, such as `where: is_live = 1`.') %}
    {% endif %}
{% endmacro %}


{% macro check_lookback(declaration, fields) %}
    {% if fields.get('loaded_at', {}).get('kind') not in ['instant', 'timestamp', 'date'] %}
        {% do labelclock.refuse(declaration.title ~ ' has a `lookback`, which needs a `loaded_at` of a date or timestamp type. '
            ~ 'Name the column by which the source is partitioned, such as `loaded_at: cast(load_date as date)`.') %}
    {% elif not labelclock.duration_bounds(declaration.lookback).longest %}
        {% do labelclock.refuse(declaration.title ~ ' has a `lookback` of 0. Write how late a row can be committed, such as `lookback: 7 days`.') %}
    {% endif %}
{% endmacro %}


{#- With `is_excluded`, the rows that fail the declared `where`. -#}
{% macro raw_rows(source, is_excluded=false) -%}
    select
    {%- for field in source.fields.values() %}
        {{ field.sql }} as {{ field.column }}{{ ',' if not loop.last }}
    {%- endfor %}
    from {{ source.table }}
    {#- Spark would read `where (flag)` as an alias with a list of columns. #}
    where true and {{ 'not coalesce(' ~ (source.filter or 'true') ~ ', false)' if is_excluded else source.filter or 'true' }}
{%- endmacro %}
