{#- The primitives that rebuild a view or a mart. Each keeps the grants on it and the objects that depend on it. -#}

{% macro replace_view(relation, query) %}{% do adapter.dispatch('replace_view', 'labelclock')(relation, query) %}{% endmacro %}

{% macro default__replace_view(relation, query) %}
    {% call statement('main') %}create or replace view {{ relation }} as {{ query }}{% endcall %}
{% endmacro %}


{% macro replace_table(relation, query) %}{% do adapter.dispatch('replace_table', 'labelclock')(relation, query) %}{% endmacro %}

{#-
    The table is created first and filled then. On DuckDB that leaves ids uncompressed, which saves a third of the time. On
    Spark a `create table as` that is killed leaves a directory without a table, and that name is refused from then on.
-#}
{% macro default__replace_table(relation, query) %}
    {% set columns = {} %}
    {% for column in run_query('describe select * from (' ~ query ~ ') as model_rows') %}
        {% do columns.update({labelclock.identifier(column[0]): column[1]}) %}
    {% endfor %}
    {% do drop_relation_if_exists(load_relation(relation)) %}
    {% do run_query(labelclock.create_ledger(relation, columns, none)) %}
    {% call statement('main') %}insert into {{ relation }} select * from ({{ query }}) as model_rows{% endcall %}
{% endmacro %}


{#- The `schema.name` of each view that dropping the relation would drop too. -#}
{% macro list_dependent_views(relation) %}{% do return(adapter.dispatch('list_dependent_views', 'labelclock')(relation)) %}{% endmacro %}

{% macro default__list_dependent_views(relation) %}{% do return([]) %}{% endmacro %}


{#- Those of them that this invocation would not build again. -#}
{% macro list_foreign_views(relation) %}
    {% set views, rebuilt = labelclock.list_dependent_views(relation), [] %}
    {% for node in (graph.nodes.values() if views else []) if node.unique_id in selected_resources %}
        {% do rebuilt.append(node.schema ~ '.' ~ node.alias) %}
    {% endfor %}
    {% do return(views | reject('in', rebuilt) | list) %}
{% endmacro %}
