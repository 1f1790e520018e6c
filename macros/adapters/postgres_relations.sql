{#- PostgreSQL binds views and grants to a relation's identity, so a view or mart is changed in place and never swapped. -#}

{% macro postgres__replace_view(relation, query) %}
    {% do run_query('create temporary view labelclock_replacement as ' ~ query) %}
    {% set columns = labelclock.merge_postgres_columns(relation, 'view') %}
    {% call statement('main') %}
        create or replace view {{ relation }} as select {{ columns.expressions | join(', ') }} from ({{ query }}) as model_rows;
        drop view labelclock_replacement
    {% endcall %}
{% endmacro %}


{#- The rows are computed before the lock is taken, so readers wait only for the copy. -#}
{% macro postgres__replace_table(relation, query) %}
    {% call statement('main') %}create temporary table labelclock_replacement as {{ query }}{% endcall %}
    {% set columns = labelclock.merge_postgres_columns(relation, 'table') %}
    {% set statements %}
        create table if not exists {{ relation }} ();
        {%- for name, type in columns.added.items() %}
        alter table {{ relation }} add column {{ name }} {{ type }};
        {%- endfor %}
        truncate {{ relation }};
        insert into {{ relation }} select {{ columns.expressions | join(', ') }} from labelclock_replacement;
        drop table labelclock_replacement
    {% endset %}
    {% do run_query(statements) %}
    {% do create_indexes(relation) if columns.is_new %}
{% endmacro %}


{#-
    The select list that fits `labelclock_replacement` into the relation. If the columns changed and nothing depends on the
    relation, it is dropped. Otherwise its columns keep their order and type, a removed one is NULL, and new ones come last.
-#}
{% macro merge_postgres_columns(relation, relation_type) %}
    {% set query %}
        select
            attrelid = to_regclass('labelclock_replacement') as is_replacement,
            quote_ident(attname) as name,
            format_type(atttypid, atttypmod) as type,
            coalesce(' collate ' || cast(cast(nullif(attcollation, 0) as regcollation) as text), '') as collation_clause,
            relacl is not null as has_grants
        from pg_attribute
        inner join pg_class on attrelid = pg_class.oid
        where attnum > 0 and not attisdropped
            and attrelid in (to_regclass('labelclock_replacement'), to_regclass({{ labelclock.text_literal(relation) }}))
        order by attnum
    {% endset %}
    {% set rows, old, new = labelclock.fetch(query), {}, {} %}
    {% for row in rows %}{% do (new if row.is_replacement else old).update({row.name: [row.type, row.collation_clause or '']}) %}{% endfor %}

    {% set has_grants = rows | rejectattr('is_replacement') | selectattr('has_grants') | list %}
    {% if old and old.items() | list != new.items() | list and not has_grants and not labelclock.list_foreign_views(relation) %}
        {% do run_query('drop ' ~ relation_type ~ ' ' ~ relation ~ ' cascade') %}
        {% set old = {} %}
    {% endif %}

    {% set expressions, added = [], {} %}
    {% for name, definition in old.items() %}
        {% do expressions.append('cast(' ~ (name if name in new else 'null') ~ ' as ' ~ definition[0] ~ ')' ~ definition[1] ~ ' as ' ~ name) %}
    {% endfor %}
    {% for name, definition in new.items() if name not in old %}
        {% do expressions.append(name) %}
        {% do added.update({name: definition | join}) %}
    {% endfor %}
    {% do return({'expressions': expressions, 'added': added, 'is_new': not old}) %}
{% endmacro %}


{% macro postgres__list_dependent_views(relation) %}
    {% set query %}
        with recursive dependents (oid) as (
            select cast(to_regclass({{ labelclock.text_literal(relation) }}) as oid)
            union
            select ev_class
            from dependents
            inner join pg_depend on refobjid = dependents.oid and classid = cast('pg_rewrite' as regclass)
            inner join pg_rewrite on objid = pg_rewrite.oid
        )
        select nspname || '.' || relname as name
        from dependents
        inner join pg_class on dependents.oid = pg_class.oid
        inner join pg_namespace on relnamespace = pg_namespace.oid
        where dependents.oid <> to_regclass({{ labelclock.text_literal(relation) }}) and relpersistence <> 't'
        order by name
    {% endset %}
    {% do return(run_query(query).columns[0].values() | list) %}
{% endmacro %}
