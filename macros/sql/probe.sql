{#- Finds out what users' columns and expressions are, so that only text is parsed. -#}

{#- Takes {name: column or expression} and returns {name: {sql, type, kind}}. -#}
{% macro probe(relation, expressions, title) %}
    {% set columns = labelclock.column_names(relation) %}
    {% set fields = {} %}
    {% for name, expression in expressions.items() %}
        {% do fields.update({name: {'sql': labelclock.resolve_column(expression, columns, title, name)}}) %}
    {% endfor %}

    {#- Jinja cannot catch a database error, but engines quote the failing line or the plan, so both name the declaration. -#}
    {% set query %}
        select {% for name in fields %}{{ labelclock.type_name('field_' ~ loop.index) }} as type_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
        from (select 1 as one) as anchor
        left join (
            select
            {%- for name, field in fields.items() %}
/* {{ modules.re.sub('[^\\w ]', '', title ~ ' key ' ~ name) }} */ {{ field.sql }} as field_{{ loop.index }}{{ ',' if not loop.last }}
            {%- endfor %}
            from {{ relation }}
            where false
        ) as {{ adapter.quote(modules.re.sub('[^\\w ]', '', title)) }} on true
    {% endset %}
    {% set types = run_query(query).rows[0] %}
    {% for field in fields.values() %}
        {% do field.update(type=types[loop.index0] | lower, kind=labelclock.value_kind(types[loop.index0] | lower)) %}
    {% endfor %}
    {% do return(fields) %}
{% endmacro %}


{#- A column is found in any letter case, and quoted. All else is SQL. -#}
{% macro resolve_column(expression, columns, title, key) %}
    {% if expression in columns %}
        {% do return(labelclock.identifier(expression)) %}
    {% endif %}
    {% for column in columns if column | lower == expression | lower %}
        {% do return(labelclock.resolve_column(column, columns, title, key)) %}
    {% endfor %}
    {% if expression.isidentifier() and expression | lower not in ['true', 'false', 'null'] %}
        {% do labelclock.refuse(title ~ ' has `' ~ key ~ ': ' ~ expression ~ '`, but there is no such column. Write one of: '
            ~ columns | join(', ') ~ '.') %}
    {% endif %}
    {% do return('(' ~ expression ~ ('\n)' if '--' in expression else ')')) %}
{% endmacro %}


{% macro value_kind(type) %}
    {% for kind, pattern in [
        ('instant', labelclock.column_type('instant') ~ '$|timestamptz'),
        ('timestamp', 'timestamp'),
        ('date', 'date$'),
        ('boolean', 'boolean$'),
        ('integer', 'u?(tiny|small|big|huge)?int(eger)?$'),
        ('decimal', 'decimal|numeric'),
        ('double', 'double'),
        ('float', 'float|real'),
    ] if modules.re.match('(?:' ~ pattern ~ ')', type) %}
        {% do return(kind) %}
    {% endfor %}
    {% do return('text') %}
{% endmacro %}
