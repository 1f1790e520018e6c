{#- Small pieces of SQL that are the same on every engine. -#}

{% macro time_literal(text) -%}
    {{ labelclock.column_type('timestamp') ~ " '" ~ text ~ "'" if text else labelclock.null_of('timestamp') }}
{%- endmacro %}


{% macro null_of(type) %}cast(null as {{ labelclock.column_type(type) }}){% endmacro %}


{% macro text_list(texts) -%}
    {% for text in texts %}{{ labelclock.text_literal(text) }}{{ ', ' if not loop.last }}{% else %}''{% endfor %}
{%- endmacro %}


{#- `columns` maps names to types. -#}
{% macro no_rows(columns) -%}
    select
    {%- for name, type in columns.items() %}
        {{ labelclock.null_of(type) }} as {{ adapter.quote(name) }}{{ ',' if not loop.last }}
    {%- endfor %}
    where false
{%- endmacro %}


{#- Joins the caller's select for each item. Each may have a `with` of its own. -#}
{% macro union_over(items, columns) -%}
    {%- for item in items %}
select * from {{ labelclock.part(caller(item)) }} as part_{{ loop.index }}
{{ 'union all' if not loop.last }}
    {%- else %}
{{ labelclock.no_rows(columns) }}
    {%- endfor %}
{%- endmacro %}


{#- A subquery that refers to nothing outside itself but earlier parts by `name`, so that Spark can make it a view of its own. -#}
{% macro part(select, name='') -%}
( /* part {{ name }}*/
{{ select }}
/* end of part */ )
{%- endmacro %}


{% macro equal_on(left, right, columns) -%}
    {% for column in columns %}{{ left }}.{{ column }} = {{ right }}.{{ column }}{{ ' and ' if not loop.last }}{% endfor %}
{%- endmacro %}


{% macro columns_of(alias, columns) -%}
    {% for column in columns %}{{ alias }}.{{ column }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{% macro quoted_list(names) -%}
    {% for name in names %}{{ adapter.quote(name) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{% macro list_replacing(columns, replaced) -%}
    {% for name in columns %}{{ replaced[name] ~ ' as ' if name in replaced }}{{ adapter.quote(name) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{#- Numbers the stretches of `width` microseconds. The shift keeps times before 1970 from rounding the other way. -#}
{% macro bucket(micros, width) %}{{ labelclock.divide_whole(micros ~ ' + 86400000000000000', width) }}{% endmacro %}


{% macro as_double(value) %}cast({{ value }} as {{ labelclock.column_type('double') }}){% endmacro %}


{#- NULL where the divisor is 0. -#}
{% macro ratio(dividend, divisor) %}({{ labelclock.as_double(dividend) }} / nullif({{ divisor }}, 0)){% endmacro %}


{% macro micros_between(earlier, later) %}({{ labelclock.epoch_micros(later) }} - {{ labelclock.epoch_micros(earlier) }}){% endmacro %}


{% macro days_between(earlier, later) %}({{ labelclock.as_double(labelclock.micros_between(earlier, later)) }} / 86400000000){% endmacro %}


{#- Dictionaries of plain values, as the rows of a `values` clause. `columns` maps names to types. -#}
{% macro value_rows(records, columns) -%}
    values {% for record in records %}(
        {%- for name, type in columns.items() -%}
            cast({{ 'null' if record[name] is none else labelclock.text_literal(record[name]) }} as {{ labelclock.column_type(type) }})
            {{- ', ' if not loop.last }}
        {%- endfor %}){{ ', ' if not loop.last }}
    {% endfor %}
{%- endmacro %}


{% macro select_records(records, columns) -%}
    {%- if records | list -%}
        select * from ({{ labelclock.value_rows(records, columns) }}) as records ({{ columns | join(', ') }})
    {%- else -%}
        {{ labelclock.no_rows(columns) }}
    {%- endif -%}
{%- endmacro %}


{#- The column `number`, from 0 to below `base` to the power of `digits`. -#}
{% macro numbers(base, digits) -%}
    select {% for place in range(digits) %}{{ base ** place }} * digit_{{ place }}{{ ' + ' if not loop.last }}{% endfor %} as number
    from {% for place in range(digits) -%}
    (values ({{ range(base) | join('), (') }})) as digits_{{ place }} (digit_{{ place }}){{ ' cross join ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{% macro has_type(types) -%}
    {%- for type in types -%}
        {{ 'type in (' if loop.first }}{{ labelclock.lower_case(labelclock.text_literal(type)) }}{{ ')' if loop.last else ', ' }}
    {%- else -%}
        false
    {%- endfor -%}
{%- endmacro %}
