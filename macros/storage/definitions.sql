{#- A row of `label_definitions` holds from its load until the label's next row. A removed label gets a NULL definition. -#}

{#- {label name: its stored JSON} after `load`. -#}
{% macro read_definition_texts(label_definitions, load) %}
    {% set texts = {} %}
    {% for row in labelclock.fetch('select label_name, definition from ' ~ label_definitions
        ~ ' where ' ~ labelclock.is_committed(load) ~ ' order by load_id, stored_at') %}
        {% do texts.pop(row.label_name, none) %}
        {% do texts.update({row.label_name: row.definition}) if row.definition %}
    {% endfor %}
    {% do return(texts) %}
{% endmacro %}


{% macro definitions_at(label_definitions, load) %}
    {% set labels = {} %}
    {% for name, text in labelclock.read_definition_texts(label_definitions, load).items() %}
        {% do labels.update({name: labelclock.parse_definition(fromjson(text))}) %}
    {% endfor %}
    {% do return(labelclock.mark_parents(labels)) %}
{% endmacro %}


{% macro store_definitions(ledgers, labels, load) %}
    {% set stored, changed = labelclock.read_definition_texts(ledgers.label_definitions, load), [] %}
    {% for name in dict(stored, **labels) %}
        {% set definition = labelclock.serialize_definition(labels[name]) if name in labels else none %}
        {% if definition != (fromjson(stored[name]) if name in stored else none) %}
            {% do changed.append({
                'label_name': name,
                'definition_hash': definition and definition.definition_hash,
                'definition': definition and labelclock.to_json(definition),
                'load_id': load.load_id,
                'stored_at': load.loaded_at,
            }) %}
        {% endif %}
    {% endfor %}
    {% do labelclock.append_records(ledgers.label_definitions, labelclock.ledger_columns().label_definitions, changed) %}
{% endmacro %}


{#- The version of a calendar that a load had, or an empty dictionary. -#}
{% macro stored_calendar(calendar_days, calendar, load) %}
    {% do return(labelclock.fetch('select content_hash, stored_at from ' ~ calendar_days ~ " where calendar_key = '" ~ calendar.key
        ~ "' and " ~ labelclock.is_committed(load) ~ ' order by stored_at desc limit 1') | first or {}) %}
{% endmacro %}
