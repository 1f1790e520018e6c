{#- Primitives for as_of_join, whose SQL must compile for columns of any type. -#}

{#- Compiles for a value of any type. It is evaluated only in a branch where the value has `type`. -#}
{% macro cast_any_type(value, type) %}{{ adapter.dispatch('cast_any_type', 'labelclock')(value, type) }}{% endmacro %}

{% macro default__cast_any_type(value, type) -%}
    cast({{ labelclock.as_text(value) }} as {{ labelclock.column_type(type) }})
{%- endmacro %}

{% macro duckdb__cast_any_type(value, type) %}cast({{ value }} as {{ labelclock.column_type(type) }}){% endmacro %}

{#- Spark's text for an instant has no UTC offset, so it is ambiguous where daylight saving repeats an hour. -#}
{% macro spark__cast_any_type(value, type) -%}
    {{ 'to_timestamp(' ~ value ~ ')' if type == 'instant' else labelclock.default__cast_any_type(value, type) }}
{%- endmacro %}


{#- A bigint expression that fails the query. `message` must depend on a column, or the planner may evaluate it. -#}
{% macro raise_sql_error(message) %}{{ adapter.dispatch('raise_sql_error', 'labelclock')(message) }}{% endmacro %}

{#- PostgreSQL has no such function, but a failed cast quotes its input. -#}
{% macro default__raise_sql_error(message) %}cast({{ message }} as bigint){% endmacro %}

{% macro duckdb__raise_sql_error(message) %}cast(error({{ message }}) as bigint){% endmacro %}

{% macro spark__raise_sql_error(message) %}cast(raise_error({{ message }}) as bigint){% endmacro %}


{#- {lowercase type name: kind} for the time types. The kinds are those of value_kind, and `nanosecond`. -#}
{% macro get_time_kinds() %}
    {% set kinds = {labelclock.column_type('instant'): 'instant', 'date': 'date'} %}
    {% do kinds.update(adapter.dispatch('get_timestamp_kinds', 'labelclock')()) %}
    {% do return(kinds) %}
{% endmacro %}

{% macro default__get_timestamp_kinds() %}
    {% do return({labelclock.column_type('timestamp'): 'timestamp'}) %}
{% endmacro %}

{% macro postgres__get_timestamp_kinds() %}{% do return({'timestamp without time zone': 'timestamp'}) %}{% endmacro %}

{% macro duckdb__get_timestamp_kinds() %}
    {% do return({'timestamp': 'timestamp', 'timestamp_ns': 'nanosecond'}) %}
{% endmacro %}


{#- Text that compares by its bytes, also where as_text keeps the column's collation. -#}
{% macro strip_collation(text) %}{{ adapter.dispatch('strip_collation', 'labelclock')(text) }}{% endmacro %}

{% macro default__strip_collation(text) %}{{ text }}{% endmacro %}

{% macro duckdb__strip_collation(text) %}decode(encode({{ text }})){% endmacro %}

{% macro spark__strip_collation(text) %}cast(cast({{ text }} as binary) as string){% endmacro %}


{#- The column name that an unquoted identifier stands for. -#}
{% macro fold_identifier(name) %}{{ adapter.dispatch('fold_identifier', 'labelclock')(name) }}{% endmacro %}

{% macro default__fold_identifier(name) %}{{ name }}{% endmacro %}

{% macro postgres__fold_identifier(name) -%}
    {%- for character in name -%}
        {{ character | lower if modules.re.match('[A-Z]', character) else character }}
    {%- endfor -%}
{%- endmacro %}


{#- A left join, for a query that has no unmatched right rows or discards them. -#}
{% macro get_lookup_join() %}{{ adapter.dispatch('get_lookup_join', 'labelclock')() }}{% endmacro %}

{% macro default__get_lookup_join() %}left join{% endmacro %}

{#- A left join can be planned as a nested loop, or as a merge on the key alone. Both are quadratic on a hot key. -#}
{% macro postgres__get_lookup_join() %}full join{% endmacro %}
