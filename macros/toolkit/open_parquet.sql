{#- For open_file: Parquet files as one table. DuckDB would fill a missing column with NULL, and cast mixed types. -#}

{% macro open_parquet(globs, optional_columns) %}
    {% set files = '[' ~ labelclock.text_list(globs) ~ ']' %}
    {% set conflicts = labelclock.select_schema_conflicts(files, optional_columns) %}
    {% set message = labelclock.fetch(conflicts)[0].message %}
    {% if message %}
        {% do labelclock.refuse(message) %}
    {% endif %}

    {% set reader = 'read_parquet(' ~ files ~ ', union_by_name = true)' %}
    {% set columns = [] %}
    {% for column in labelclock.fetch('select column_name, column_type from (describe from ' ~ reader ~ ')') %}
        {% do columns.append({
            'name': column.column_name,
            'sql': labelclock.identifier(column.column_name),
            'is_text': column.column_type == 'VARCHAR',
        }) %}
    {% endfor %}
    {#- A view also reads files that arrive after it was built, so it repeats the check. -#}
    {% set rows -%}
        {{ reader }}
where (select case when message is null then true else error('labelclock: ' || message) end from ({{ conflicts }}))
    {%- endset %}
    {% do return({'rows': rows, 'columns': columns}) %}
{% endmacro %}


{#- One row, whose `message` names each column on which the files disagree, or is NULL. -#}
{% macro select_schema_conflicts(files, optional_columns) -%}
    with fields as (
        {#- Fields are listed depth first. A top-level column is the first field at each balance of 0 or less. #}
        select
            *,
            coalesce(sum(coalesce(num_children, 0) - 1) over (
                partition by file_name order by column_id rows between unbounded preceding and 1 preceding
            ), 0) as child_balance
        from parquet_schema({{ files }})
        where column_id > 0
    ),

    file_columns as (
        select
            file_name,
            name,
            duckdb_type,
            {#- Types of one family are combined without loss. A column of only NULLs may have no type. #}
            case
                when regexp_full_match(duckdb_type, 'U?(TINYINT|SMALLINT|INTEGER|BIGINT)') then 'integer'
                when regexp_full_match(duckdb_type, 'DECIMAL[(][0-9, ]+[)]') then 'decimal'
                when regexp_full_match(duckdb_type, 'TIMESTAMP(_S|_MS|_NS)?') then 'timestamp'
                when duckdb_type in ('TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ_NS') then 'instant'
                when duckdb_type <> '"NULL"' then duckdb_type
            end as type_family
        from fields
        where child_balance <= 0
        qualify row_number() over (partition by file_name, child_balance order by column_id) = 1
    ),

    file_names as (
        select list(distinct file_name) as all_files from file_columns
    ),

    conflicts as (
        select format(
            '`{}` is in {} but not in {}. If it was renamed, give it one name in all files. '
            || 'If it may be NULL there, name it in `optional_columns`.',
            min(name), min(file_name), min(missing_file)
        ) as conflict
        from (
            select min(name) as name, min(file_name) as file_name, list(file_name) as present_files
            from file_columns
            where lower(name) not in ({{ labelclock.text_list(optional_columns | map('lower') | list) }})
            group by lower(name)
            having count(*) < (select len(all_files) from file_names)
        )
        cross join (select unnest(all_files) as missing_file from file_names)
        where not list_contains(present_files, missing_file)
        group by name
        union all
        select format(
            '`{}` is {} in {} but {} in {}. Write all files with one type, '
            || 'or call read_file for each group of files and cast the column.',
            min(name),
            arg_min(duckdb_type, (type_family, file_name)), arg_min(file_name, (type_family, file_name)),
            arg_max(duckdb_type, (type_family, file_name)), arg_max(file_name, (type_family, file_name))
        )
        from file_columns
        where type_family is not null
        group by lower(name)
        having count(distinct type_family) > 1
    )

    select 'the Parquet files differ. ' || string_agg(conflict, ' ' order by conflict) as message from conflicts
{%- endmacro %}
