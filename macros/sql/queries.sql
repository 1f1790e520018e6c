{#- Builds a query from named steps, for SQL that has no model of its own. -#}

{#- With a `scratch_prefix`, each shared step is stored in a table of that relation's name plus its own. -#}
{% macro create_query(scratch_prefix=none) %}
    {% do return({'steps': [], 'scratch_prefix': scratch_prefix, 'scratch_tables': [], 'prefix': ''}) %}
{% endmacro %}


{#- Returns the step's relation. A step that `is_shared` is computed once; any other is planned at each reference. -#}
{% macro add_step(query, name, select, is_shared=false) %}
    {% set name = query.prefix ~ name %}
    {% if is_shared and query.scratch_prefix %}
        {% set table = labelclock.beside(query.scratch_prefix, name) %}
        {% do query.scratch_tables.append(labelclock.create_scratch_table(table, labelclock.render_query(query, select))) %}
        {% do return(query.scratch_tables[-1]) %}
    {% endif %}
    {% do query.steps.append(name ~ ' as ' ~ ('' if is_shared else labelclock.hint_inline()) ~ labelclock.part(select, name)) %}
    {% do return(name) %}
{% endmacro %}


{#- The entries of a `with` clause. -#}
{% macro render_steps(query) %}{{ query.steps | join(',\n\n') }}{% endmacro %}


{% macro render_query(query, select) -%}
{%- if query.steps -%}
with {{ labelclock.render_steps(query) }}

select * from (
{{ select }}
) as final_step
{%- else -%}
{{ select }}
{%- endif -%}
{%- endmacro %}


{#- As select_records, but a column that has one value is written once. So a further record adds little SQL. -#}
{% macro select_config(records, columns) -%}
    {%- if not records %}{% do return(labelclock.no_rows(columns)) %}{% endif -%}
    {%- set varying, expressions = {}, [] -%}
    {%- for name, type in columns.items() -%}
        {%- set values = records | map(attribute=name) | list -%}
        {%- set is_constant = values.count(values[0]) == values | length -%}
        {%- set literals = [] -%}
        {%- for value in (values[:1] if is_constant else values) -%}
            {%- do literals.append('null' if value is none else value | lower if value is not string
                else "'" ~ value ~ "'" if modules.re.match('[ -#%&(-Z_a-z]*$', value) else labelclock.text_literal(value)) -%}
        {%- endfor -%}
        {%- do varying.update({name: literals}) if not is_constant -%}
        {%- set value = literals[0] if is_constant else name -%}
        {%- do expressions.append(labelclock.get_cast_templates()[type].replace('@', value) ~ ' as ' ~ name) -%}
    {%- endfor -%}
select
    {{ expressions | join(',\n    ') }}
{%- if varying %}
from (
    values
    {%- for index in range(records | length) %}
    ({{ varying.values() | map(attribute=index) | join(', ') }}){{ ',' if not loop.last }}
    {%- endfor %}
) as records ({{ varying | join(', ') }})
{%- else %}
{#- Spark's join reordering fails on two copies of a select that has no `from`. #}
from (values (1)) as records (record_index)
{%- endif %}
{%- endmacro %}


{#- {type: a cast of `@`}. -#}
{% macro get_cast_templates() %}{% do return(labelclock.once('cast_templates', labelclock.build_cast_templates)) %}{% endmacro %}


{% macro build_cast_templates() %}
    {% set templates = {'text': labelclock.as_text('@')} %}
    {% for type in ['int', 'bigint', 'boolean', 'timestamp', 'double', 'amount'] %}
        {% do templates.update({type: 'cast(@ as ' ~ labelclock.column_type(type) ~ ')'}) %}
    {% endfor %}
    {% do return(templates) %}
{% endmacro %}
