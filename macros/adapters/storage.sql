{#- The primitives for stored tables. None relies on a transaction. The defaults assume that one statement is atomic. -#}

{#- `columns` maps quoted names to types. Rows arrive, and are read, in groups of equal `layout` columns. It is none for a mart. -#}
{% macro create_ledger(relation, columns, layout) -%}
    {{ adapter.dispatch('create_ledger', 'labelclock')(relation, columns, layout) }}
{%- endmacro %}

{% macro default__create_ledger(relation, columns, layout) -%}
    create table {{ relation }} ({{ columns.items() | map('join', ' ') | join(', ') }})
{%- endmacro %}


{#- False if a reader can see a part of one statement's rows, as on object storage. -#}
{% macro has_atomic_statements() %}{% do return(adapter.dispatch('has_atomic_statements', 'labelclock')()) %}{% endmacro %}

{% macro default__has_atomic_statements() %}{% do return(true) %}{% endmacro %}


{#- Stores the rows of `query` for the statements of this node, and returns the relation that holds them. -#}
{% macro create_scratch_table(relation, query) %}
    {% do return(adapter.dispatch('create_scratch_table', 'labelclock')(relation, query)) %}
{% endmacro %}

{% macro default__create_scratch_table(relation, query) %}
    {% do run_query('create table ' ~ relation ~ ' as ' ~ query) %}
    {% do return(relation) %}
{% endmacro %}


{#- The main statement of a cache: appends the rows of `query`, which belong to `load_id`. -#}
{% macro append_to_cache(relation, query, load_id) %}
    {% do adapter.dispatch('append_to_cache', 'labelclock')(relation, query, load_id) %}
{% endmacro %}

{% macro default__append_to_cache(relation, query, load_id) %}
    {% call statement('main') %}insert into {{ relation }} {{ query }}{% endcall %}
{% endmacro %}


{#- The loads whose `append_to_cache` was interrupted. Readers skip their rows, and the next append removes them. -#}
{% macro list_interrupted_appends(relation) %}
    {% do return(adapter.dispatch('list_interrupted_appends', 'labelclock')(relation)) %}
{% endmacro %}

{% macro default__list_interrupted_appends(relation) %}{% do return([]) %}{% endmacro %}


{#- Optional: waits for other runs that write to the relation's schema, and locks them out until this node commits. -#}
{% macro await_writers(relation) %}{% do adapter.dispatch('await_writers', 'labelclock')(relation) %}{% endmacro %}

{% macro default__await_writers(relation) %}{% endmacro %}


{#- Ends the node's transaction, if it has one. -#}
{% macro commit_writes() %}{% do adapter.dispatch('commit_writes', 'labelclock')() %}{% endmacro %}

{% macro default__commit_writes() %}{% do adapter.commit() %}{% endmacro %}


{#- For planners that need fresh statistics. -#}
{% macro after_append(relation) %}{% do adapter.dispatch('after_append', 'labelclock')(relation) %}{% endmacro %}

{% macro default__after_append(relation) %}{% endmacro %}


{#- Need not be atomic, so it is only for tables that can be derived again. -#}
{% macro replace_rows(relation, query) %}{% do adapter.dispatch('replace_rows', 'labelclock')(relation, query) %}{% endmacro %}

{% macro default__replace_rows(relation, query) %}
    {% do run_query('delete from ' ~ relation ~ '; insert into ' ~ relation ~ ' ' ~ query) %}
{% endmacro %}


{#- The names of the tables in the relation's schema that start with `prefix`. -#}
{% macro list_tables(relation, prefix) %}{% do return(adapter.dispatch('list_tables', 'labelclock')(relation, prefix)) %}{% endmacro %}

{% macro default__list_tables(relation, prefix) %}
    {% set query %}
        select table_name from information_schema.tables
        where table_catalog = {{ labelclock.text_literal(relation.database) }} and table_schema = {{ labelclock.text_literal(relation.schema) }}
            and starts_with(table_name, {{ labelclock.text_literal(prefix) }})
    {% endset %}
    {% do return(labelclock.fetch(query) | map(attribute='table_name') | list) %}
{% endmacro %}


{#- The tables of the relation's database, under any name, that have a `labelclock_format` column. -#}
{% macro list_load_tables(relation) %}{% do return(adapter.dispatch('list_load_tables', 'labelclock')(relation)) %}{% endmacro %}

{% macro default__list_load_tables(relation) %}
    {% set query %}
        select table_schema, table_name
        from information_schema.columns
        inner join information_schema.tables using (table_catalog, table_schema, table_name)
        where table_catalog = {{ labelclock.text_literal(relation.database) }}
            and column_name = 'labelclock_format' and table_type = 'BASE TABLE'
    {% endset %}
    {% set tables = [] %}
    {% for row in run_query(query) %}
        {% do tables.append(relation.incorporate(path={'schema': row[0], 'identifier': row[1]})) %}
    {% endfor %}
    {% do return(tables) %}
{% endmacro %}


{#- For erasure. `condition` is over `relation as target`. If this is interrupted, `recover_rewrite` loses no other row. -#}
{% macro delete_rows(relation, condition) %}{% do adapter.dispatch('delete_rows', 'labelclock')(relation, condition) %}{% endmacro %}

{% macro default__delete_rows(relation, condition) %}
    {% do run_query('delete from ' ~ relation ~ ' as target where ' ~ condition) %}
{% endmacro %}


{#- For erasure. Each row of `relation as target` that matches a row of `changes` on `condition` takes its `new_<column>` values. -#}
{% macro update_rows(relation, columns, changes, condition) %}
    {% do adapter.dispatch('update_rows', 'labelclock')(relation, columns, changes, condition) %}
{% endmacro %}

{% macro default__update_rows(relation, columns, changes, condition) %}
    {% set query %}
        update {{ relation }} as target
        set {% for name in columns %}{{ adapter.quote(name) }} = changes.new_{{ name }}{{ ', ' if not loop.last }}{% endfor %}
        from ({{ changes }}) as changes
        where {{ condition }}
    {% endset %}
    {% do run_query(query) %}
{% endmacro %}


{% macro recover_rewrite(relation) %}{% do adapter.dispatch('recover_rewrite', 'labelclock')(relation) %}{% endmacro %}

{% macro default__recover_rewrite(relation) %}{% endmacro %}
