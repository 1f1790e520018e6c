{#- Creates the ledgers, or brings them to the current format. Each step only adds, and can be repeated after a kill. -#}

{% macro open_ledgers(ledgers) %}
    {% set missing = labelclock.list_missing_ledgers(ledgers) %}
    {% if 'loads' in missing %}
        {% do labelclock.assert_no_other_ledgers(ledgers.loads) %}
    {% elif missing and 'labelclock_format' not in labelclock.column_names(ledgers.loads) %}
        {% do labelclock.raise_foreign_relation(ledgers.loads, 'labelclock__loads') %}
    {% endif %}
    {% set stored_format = 0 if 'loads' in missing else labelclock.get_stored_format(ledgers.loads) %}
    {% if stored_format >= labelclock.format_version() and not missing %}
        {% do return(none) %}
    {% endif %}

    {% set format_1 = labelclock.get_format_1_columns() %}
    {% for name in missing if name not in ['problems', 'rejected_events'] and stored_format >= (1 if name in format_1 else 2) %}
        {% do labelclock.refuse(ledgers[name] ~ ' is missing, though loads were stored. Restore it from a backup, '
            ~ 'or undo the change to its schema or alias. To start over, drop the whole schema.') %}
    {% endfor %}

    {% set stored_columns = {} %}
    {% for name, columns in labelclock.ledger_columns().items() if name not in missing %}
        {% do stored_columns.update({name: labelclock.column_names(ledgers[name])}) %}
        {% if format_1.get(name, columns) | reject('in', stored_columns[name]) | list %}
            {% do labelclock.raise_foreign_relation(ledgers[name], 'labelclock__' ~ name) %}
        {% endif %}
    {% endfor %}
    {% for name, columns in labelclock.ledger_columns().items() %}
        {% if name in missing %}
            {% do labelclock.create_stored_table(ledgers[name], columns, labelclock.ledger_layout(name)) %}
        {% else %}
            {% do labelclock.add_missing_columns(ledgers[name], columns, stored_columns[name]) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#- `dbt clone` leaves views of another target's ledgers, through which an insert would reach them. -#}
{% macro list_missing_ledgers(ledgers) %}
    {% set missing = [] %}
    {% for name, relation in ledgers.items() %}
        {% set existing = load_relation(relation) %}
        {% if existing is none %}
            {% do missing.append(name) %}
        {% elif existing.is_view %}
            {% do labelclock.refuse(relation ~ ' is a view, as after `dbt clone`, so labelclock will not write to it. Drop the view, '
                ~ 'or name the ledgers that this target reads in `labelclock_ledgers`.') %}
        {% endif %}
    {% endfor %}
    {% do return(missing) %}
{% endmacro %}


{#- 0 if no load was committed. -#}
{% macro get_stored_format(loads) %}
    {% do return((run_query('select max(labelclock_format) as stored_format from ' ~ loads).rows[0][0] or 0) | int) %}
{% endmacro %}


{% macro add_missing_columns(relation, columns, stored_columns) %}
    {% for name, type in columns.items() if name not in stored_columns %}
        {% do run_query('alter table ' ~ relation ~ ' add column ' ~ adapter.quote(name) ~ ' ' ~ labelclock.column_type(type)) %}
    {% endfor %}
{% endmacro %}


{#- The start of an operation that writes: returns the last load, with the ledgers locked and in the current format. -#}
{% macro open_ledgers_for_operation(ledgers, operation_name) %}
    {% if not labelclock.reads_only() and 'loads' in labelclock.list_missing_ledgers(ledgers) %}
        {% do labelclock.refuse(operation_name ~ ' found no ledgers in ' ~ ledgers.loads.schema ~ '. Run it with the target that loads them.') %}
    {% endif %}
    {% call statement('begin') %}select 1{% endcall %}
    {% do labelclock.await_writers(ledgers.loads) %}
    {% do labelclock.steer_planner() %}
    {% set load = labelclock.require_own_ledgers(ledgers.loads) %}
    {% do labelclock.open_ledgers(ledgers) %}
    {% do return(load) %}
{% endmacro %}
