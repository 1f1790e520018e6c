{#- On Spark a statement writes many files, and on object storage nothing renames them atomically. Only the metastore is atomic. -#}

{#-
    By default, jobs on one table share a directory for unfinished files: a job publishes what a killed one left there, and
    deletes what a running one needs. These options turn both off. A cache replaces whole partitions.
-#}
{% macro spark__create_ledger(relation, columns, layout) -%}
    create table {{ relation }} ({{ columns.items() | map('join', ' ') | join(', ') }}) using parquet
    {%- if layout is none %}
    {%- elif 'cache_key' in layout %}
    options ('partitionOverwriteMode' 'dynamic')
    {%- else %}
    options ('mapreduce.fileoutputcommitter.algorithm.version' '2', 'mapreduce.fileoutputcommitter.cleanup.skipped' 'true')
    {%- endif %}
    {%- if layout %} partitioned by ({{ layout | join(', ') }}){% endif %}
{%- endmacro %}


{% macro spark__has_atomic_statements() %}{% do return(false) %}{% endmacro %}


{% macro spark__create_scratch_table(relation, query) %}
    {% do run_query('create table ' ~ relation ~ ' using parquet as ' ~ query) %}
    {% do return(relation) %}
{% endmacro %}


{% macro spark__list_tables(relation, prefix) %}
    {% do return(run_query('show tables in ' ~ relation.schema ~ ' like ' ~ labelclock.text_literal(prefix ~ '*')).rows | map(attribute=1) | list) %}
{% endmacro %}


{#- An empty table marks the append as running, so that a killed one is known by its marker. -#}
{% macro spark__append_to_cache(relation, query, load_id) %}
    {% for interrupted in labelclock.spark__list_interrupted_appends(relation) %}
        {% do run_query('alter table ' ~ relation ~ ' drop if exists partition (load_id = ' ~ interrupted ~ ')') %}
        {% do run_query('drop table ' ~ labelclock.beside(relation, '__appending_' ~ interrupted)) %}
    {% endfor %}
    {% set marker = labelclock.beside(relation, '__appending_' ~ load_id) %}
    {% do run_query('create table ' ~ marker ~ ' (unused int) using parquet') %}
    {% call statement('main') %}insert overwrite {{ relation }} {{ query }}{% endcall %}
    {% do run_query('drop table ' ~ marker) %}
{% endmacro %}


{% macro spark__list_interrupted_appends(relation) %}
    {% set prefix = relation.identifier ~ '__appending_' %}
    {% do return(labelclock.list_tables(relation, prefix) | map('replace', prefix, '') | map('int') | list) %}
{% endmacro %}


{% macro spark__replace_rows(relation, query) %}{% do run_query('insert overwrite ' ~ relation ~ ' ' ~ query) %}{% endmacro %}


{% macro spark__delete_rows(relation, condition) %}
    {% do labelclock.rewrite_spark_table(relation, 'select * from ' ~ relation ~ ' as target where not coalesce(' ~ condition ~ ', false)') %}
{% endmacro %}


{% macro spark__update_rows(relation, columns, changes, condition) %}
    {% set query %}
        select
            {%- for name in labelclock.column_names(relation) %}
            {% if name in columns %}if(is_changed, changes.new_{{ name }}, target.`{{ name }}`){% else %}target.`{{ name }}`{% endif %}
            {{- ',' if not loop.last }}
            {%- endfor %}
        from {{ relation }} as target
        left join (select *, true as is_changed from ({{ changes }}) as changes) as changes on {{ condition }}
    {% endset %}
    {% do labelclock.rewrite_spark_table(relation, query) %}
{% endmacro %}


{#- A redo log: the new rows go into `__copy`, and the empty table `__copied` says that they are complete. -#}
{% macro rewrite_spark_table(relation, query) %}
    {% set copy = labelclock.beside(relation, '__copy') %}
    {% do run_query('create table ' ~ copy ~ ' like ' ~ relation) %}
    {% do run_query('insert into ' ~ copy ~ ' ' ~ query) %}
    {% do run_query('create table ' ~ labelclock.beside(relation, '__copied') ~ ' (unused int) using parquet') %}
    {% do labelclock.spark__recover_rewrite(relation) %}
{% endmacro %}


{% macro spark__recover_rewrite(relation) %}
    {% set copy, marker = labelclock.beside(relation, '__copy'), labelclock.beside(relation, '__copied') %}
    {% set tables = labelclock.list_tables(relation, relation.identifier ~ '__cop') %}
    {% if marker.identifier in tables %}
        {% do run_query('truncate table ' ~ relation) %}
        {% do run_query('insert into ' ~ relation ~ ' select * from ' ~ copy) %}
        {% do run_query('drop table ' ~ marker) %}
    {% endif %}
    {% do run_query('drop table ' ~ copy) if copy.identifier in tables %}
{% endmacro %}


{#- Spark has no catalog of columns, so only tables with `loads` in their name are inspected. -#}
{% macro spark__list_load_tables(relation) %}
    {% set tables = [] %}
    {% for schema in run_query('show schemas').columns[0].values() %}
        {% for row in run_query('show tables in ' ~ adapter.quote(schema) ~ " like '*loads*'") if row[0] %}
            {% set table = relation.incorporate(path={'schema': schema, 'identifier': row[1]}) %}
            {% do tables.append(table) if 'labelclock_format' in labelclock.column_names(table) %}
        {% endfor %}
    {% endfor %}
    {% do return(tables) %}
{% endmacro %}
