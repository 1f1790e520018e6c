{#- Creating and appending to stored tables. -#}

{% macro ledger_layout(name) %}
    {% do return(['source_name', 'revision', 'load_id'] if name in ['prediction_events', 'score_events', 'outcome_events'] else []) %}
{% endmacro %}


{% macro create_stored_table(relation, columns, layout=[]) %}
    {% set typed = {} %}
    {% for name, type in columns.items() %}
        {% do typed.update({adapter.quote(name): labelclock.column_type(type)}) %}
    {% endfor %}
    {% do run_query(labelclock.create_ledger(relation, typed, layout)) %}
    {% do adapter.cache_added(relation) %}
{% endmacro %}


{% macro append_rows(relation, columns, query) %}
    {% do run_query('insert into ' ~ relation ~ ' (' ~ labelclock.quoted_list(columns) ~ ')\n' ~ query) %}
{% endmacro %}


{#- Appends dictionaries of plain values. -#}
{% macro append_records(relation, columns, records) %}
    {% if records %}{% do labelclock.append_rows(relation, columns, labelclock.value_rows(records, columns)) %}{% endif %}
{% endmacro %}


{#- `load.scratch_tables` lists them, so that the load can drop them all. -#}
{% macro store_scratch_rows(load, name, query) %}
    {% set relation = labelclock.own_ledger('loads').incorporate(path={'identifier': 'labelclock_scratch_' ~ load.load_id ~ '_' ~ name}) %}
    {% do load.scratch_tables.append(labelclock.create_scratch_table(relation, query)) %}
    {% do return(load.scratch_tables[-1]) %}
{% endmacro %}


{% macro drop_scratch_tables(load) %}
    {% for table in load.scratch_tables | reverse %}{% do run_query('drop table if exists ' ~ table) %}{% endfor %}
{% endmacro %}


{#- A killed load can leave copies of source rows, where scratch tables are not temporary. -#}
{% macro drop_orphaned_scratch_tables(loads) %}
    {% do labelclock.drop_tables(loads.incorporate(path={'identifier': 'labelclock_scratch_'})) %}
{% endmacro %}


{#- Drops the tables whose name starts with that of the relation `prefix`. -#}
{% macro drop_tables(prefix) %}
    {% for name in labelclock.list_tables(prefix, prefix.identifier) %}
        {% do run_query('drop table ' ~ prefix.incorporate(path={'identifier': name})) %}
    {% endfor %}
{% endmacro %}
