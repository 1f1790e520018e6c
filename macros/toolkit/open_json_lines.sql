{#- For open_file: one JSON Lines file. Values are text, since inferred types would drop UTC offsets and round ids. -#}

{% macro open_json_lines(path) %}
    {% set file = labelclock.text_literal(path) ~ ", format = 'newline_delimited', hive_partitioning = false" %}
    {#- Every line is read, since a key may first appear in the last one. -#}
    {% set query %}
        select name
        from (
            select unnest(names) as name, generate_subscripts(names, 1) as key_index
            from (select distinct json_keys(json) as names from read_json_objects({{ file }}))
        )
        where name <> ''
        group by name
        order by min(key_index), name
    {% endset %}
    {% set names = labelclock.fetch(query) | map(attribute='name') | list %}
    {% if not names %}
        {% do labelclock.refuse(path ~ ' has no JSON object with a key. Write one object on each line, '
            ~ 'with no array around them.') %}
    {% endif %}

    {% set columns, names_by_lowercase = [], {} %}
    {% for name in names %}
        {% if name | lower in names_by_lowercase %}
            {% do labelclock.refuse(path ~ ' has both `' ~ names_by_lowercase[name | lower] ~ '` and `' ~ name
                ~ '`, which are one column name in SQL. Rename one of these keys.') %}
        {% endif %}
        {% do names_by_lowercase.update({name | lower: name}) %}
        {% do columns.append({'name': name, 'sql': 'cell_' ~ loop.index, 'is_text': true}) %}
    {% endfor %}

    {#- The number 42.0 must be the key 42, as it is in a typed column. A JSON string starts with a quote. -#}
    {% set rows -%}
        (
    select
        {%- for column in columns %}
        regexp_replace(json_lines.{{ labelclock.identifier(column.name) }}, '^(-?[0-9]+)[.]0$', '\1') ->> '$'
            as {{ column.sql }}{{ ',' if not loop.last }}
        {%- endfor %}
    from read_json({{ file }}, records = true, columns = {
        {%- for name in names %}{{ labelclock.text_literal(name) }}: 'json'{{ ', ' if not loop.last }}{% endfor -%}
    }) as json_lines
)
    {%- endset %}
    {% do return({'rows': rows, 'columns': columns}) %}
{% endmacro %}
