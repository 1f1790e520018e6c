{#-
    Reads the keys and times of one input of as_of_join. Where a column's kind is none, the SQL selects the reader by
    the column's type, so a CTE gives the same result as a table.

    A time becomes microseconds since 1970, with nanoseconds as the fraction, so no comparison rounds.
-#}

{% macro select_as_of_values(input, is_distinct=false) -%}
    {%- set infinity = labelclock.get_as_of_infinity() -%}
    select
        {%- for key in input.key_fields or [none] %}
        asof_key_{{ loop.index }},
        {%- endfor %}
        {%- for name in input.payload %}
        {{ labelclock.read_deletion_flag(name, input.is_deleted) ~ ' as ' if name == 'asof_is_deleted' }}{{ name }},
        {%- endfor %}
        {%- if input.side == 'left' %}
        asof_left_time_raw,
        {%- elif 'known_at' not in input.times %}
        -{{ infinity }} as asof_known_at,
        {%- endif %}
        {%- if input.max_age %}
        {%- set expires_at = labelclock.add_duration('asof_right_time_utc', input.max_age, 'UTC') %}
        case when asof_right_time_utc is not null then {{ labelclock.epoch_micros(expires_at) }}
            + {{ labelclock.read_time_fraction('asof_right_time_raw', input.times.right_time.kind) }}
        end as asof_expires_at,
        {%- endif %}
        {%- for parameter, field in input.times.items() %}
        {%- set raw, utc = 'asof_' ~ parameter ~ '_raw', 'asof_' ~ parameter ~ '_utc' %}
        {%- set text = labelclock.read_text(raw, 'text') %}
        case
            {#- The key check is here, since Spark can evaluate a join key before the input's own joins and filters. #}
            {%- for key in (input.key_fields if loop.first else []) %}
            {{- labelclock.check_float_key(input.side, key, 'asof_key_' ~ loop.index) }}
            {%- endfor %}
            when {{ utc }} is not null
                then {{ labelclock.epoch_micros(utc) }} + {{ labelclock.read_time_fraction(raw, field.kind) }}
            when {{ text }} is null then null
            {#- A left sentinel is no time of prediction. As infinity, it would match rows from the future. #}
            {%- for sign, pattern in labelclock.get_sentinel_patterns().items() %}
            when {{ labelclock.matches('lower(' ~ text ~ ')', pattern) }}
                then {{ 'null' if input.side == 'left' else sign ~ infinity }}
            {%- endfor %}
            else {{ labelclock.raise_as_of_value_error(parameter, field.name, raw,
                'Write a timestamp, a date or ISO text such as 2026-01-31 10:00, from 1900 to 2999. '
                ~ 'Convert the column, or set the value to NULL so that its row matches nothing.') }}
        end as asof_{{ parameter }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select
            raw_values.*
            {%- for parameter, field in input.times.items() %},
            {{ labelclock.read_as_of_time('asof_' ~ parameter ~ '_raw', field.kind,
                'next_day' if parameter == 'known_at' else 'day_start') }} as asof_{{ parameter }}_utc
            {%- endfor %}
        from (
            {%- if is_distinct %}
            {{ labelclock.select_distinct_as_of_values(input) }}
            {%- else %}
            {{ labelclock.select_as_of_keys(input) }}
            {%- endif %}
        ) as raw_values
        {{ labelclock.fence() }}
    ) as parsed_values
{%- endmacro %}


{#- The fence keeps PostgreSQL from evaluating the branches for other types on a constant, such as a test fixture. -#}
{% macro select_as_of_keys(input) -%}
    select
        source_values.*
        {%- for key in input.key_fields %},
        {{ labelclock.read_as_of_key('asof_key_' ~ loop.index ~ '_raw', key.kind) }} as asof_key_{{ loop.index }}
        {%- else %},
        0 as asof_key_1
        {%- endfor %}
    from (
        select
            {%- for key in input.key_fields %}
            {{ key.sql }} as asof_key_{{ loop.index }}_raw,
            {%- endfor %}
            {%- for name, sql in input.payload.items() %}
            {{ sql }} as {{ name }},
            {%- endfor %}
            {%- for parameter, field in input.times.items() %}
            {{ field.sql }} as asof_{{ parameter }}_raw{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ input.rows_sql }}
        {{ labelclock.fence() }}
    ) as source_values
{%- endmacro %}


{#- One row for each key and time. A raw key is kept only for the error message, where the key cannot be read. -#}
{% macro select_distinct_as_of_values(input) -%}
    select distinct
        {%- for key in input.key_fields %}
        {%- set name = 'asof_key_' ~ loop.index %}
        {{ name }},
        case when {{ name }} is null then {{ name }}_raw end as {{ name }}_raw,
        {%- else %}
        asof_key_1,
        {%- endfor %}
        asof_left_time_raw
    from ({{ labelclock.select_as_of_keys(input) }}) as keyed_values
{%- endmacro %}


{#- In microseconds. It is beyond every readable time, and fits a bigint. -#}
{% macro get_as_of_infinity() %}9000000000000000000{% endmacro %}


{#-
    Early sentinels lie at the turn of a year, give or take the session's zone, or are pandas' minimum. Other early
    dates, such as 0025-03-01 from a two-digit year, must not apply from the beginning of time.
-#}
{% macro get_sentinel_patterns() %}
    {% set early_day = '(000[01]|0999|1[0-8][0-9]{2}|1900)-(01-0[12]|12-3[01])|1677-09-2[012]' %}
    {% set late_day = '[+]?([3-9][0-9]{3}|[1-9][0-9]{4,5})-(0[1-9]|1[0-2])-[0-3][0-9]' %}
    {% do return({
        '-': '^(-infinity|(' ~ early_day ~ ')([ t].*)?)$',
        '+': '^([+]?infinity|' ~ late_day ~ '([ t].*)?)$',
    }) %}
{% endmacro %}


{#- A timestamp in UTC, rounded down to the microsecond, or NULL. -#}
{% macro read_as_of_time(column, kind, bare_date) -%}
    {%- if kind is none -%}
        case lower({{ labelclock.type_name(column) }})
            {%- for type, type_kind in labelclock.get_time_kinds().items() %}
            {%- set value = labelclock.cast_any_type(column, type if type_kind == 'nanosecond' else type_kind) %}
            when '{{ type }}' then {{ labelclock.read_as_of_time(value, type_kind, bare_date) }}
            {%- endfor %}
            else {{ labelclock.read_time(column, 'text', 'UTC', bare_date) }}
        end
    {%- elif kind == 'nanosecond' -%}
        {%- set timestamp -%}
            make_timestamp((epoch_ns({{ column }}) - {{ labelclock.get_nanosecond_remainder(column) }}) // 1000)
        {%- endset -%}
        {#- DuckDB 1.5 gives the extremes of a bigint for the infinities. -#}
        case when abs(epoch_ns({{ column }})) < 9223372036854775807
            then {{ labelclock.read_time(timestamp, 'timestamp') }} end
    {%- else -%}
        {{ labelclock.read_time(column, kind, 'UTC', bare_date) }}
    {%- endif -%}
{%- endmacro %}


{#- What read_as_of_time has rounded off, in microseconds. The column must hold a readable time. -#}
{% macro read_time_fraction(column, kind) -%}
    {%- if kind is none -%}
        case lower({{ labelclock.type_name(column) }})
            {%- for type, type_kind in labelclock.get_time_kinds().items() %}
            when '{{ type }}'
                then {{ labelclock.read_time_fraction(labelclock.cast_any_type(column, type), type_kind) }}
            {%- endfor %}
            else {{ labelclock.read_time_fraction(column, 'text') }}
        end
    {%- elif kind == 'nanosecond' -%}
        {{ labelclock.get_nanosecond_remainder(column) }} * 0.001
    {%- elif kind == 'text' -%}
        {%- set text = labelclock.as_text(column) -%}
        case
            {%- for digit_count in [9, 8, 7] %}
            when {{ labelclock.matches(text, '[.][0-9]{' ~ digit_count ~ '}') }}
                then cast('0.' || substr(split_part({{ text }}, '.', 2), 7, {{ digit_count - 6 }}) as decimal(4, 3))
            {%- endfor %}
            else 0
        end
    {%- else -%}
        0
    {%- endif -%}
{%- endmacro %}


{#- From 0 to 999, also before 1970. Only DuckDB has a nanosecond type. -#}
{% macro get_nanosecond_remainder(column) %}((epoch_ns({{ column }}) % 1000 + 1000) % 1000){% endmacro %}


{#- As read_key, except that a timestamp at midnight equals its date. -#}
{% macro read_as_of_key(column, kind) -%}
    {%- set text = labelclock.as_text(column) -%}
    {%- if kind is none -%}
        {%- set text = labelclock.strip_collation(text) -%}
        {%- set type = 'split_part(lower(' ~ labelclock.type_name(column) ~ "), '(', 1)" -%}
        case
            when {{ type }} = '{{ labelclock.column_type('double') }}'
                then {{ labelclock.read_key(labelclock.cast_any_type(column, 'double'), 'double') }}
            when {{ type }} in ('float', 'real')
                then {{ labelclock.read_key(labelclock.cast_any_type(column, 'real'), 'float') }}
            when {{ type }} = '{{ labelclock.column_type('instant') }}'
                then {{ labelclock.read_as_of_key(labelclock.cast_any_type(column, 'instant'), 'instant') }}
            when {{ type }} in ('decimal', 'numeric') then case
                when {{ text }} like '%.%' then trim(trailing '.' from trim(trailing '0' from {{ text }}))
                else nullif({{ text }}, 'NaN')
            end
            else {{ labelclock.read_as_of_key(column, 'text') }}
        end
    {%- elif kind == 'native' -%}
        {{ column }}
    {%- elif kind in ['text', 'timestamp', 'instant'] -%}
        {%- set text = labelclock.read_key(column, kind) if kind == 'instant' else text -%}
        {%- set key -%}
            case when {{ text }} like '____-__-__ 00:00:00' then substr({{ text }}, 1, 10)
                else {{ labelclock.read_key(column, kind) }} end
        {%- endset -%}
        {{ labelclock.strip_collation(key) if kind == 'text' else key }}
    {%- else -%}
        {{ labelclock.read_key(column, kind) }}
    {%- endif -%}
{%- endmacro %}


{#- A `when` clause. read_key gives NULL for a float that may be a rounded id. NaN is a missing key. -#}
{% macro check_float_key(side, key, column) -%}
    {%- if key.kind in [none, 'float', 'double'] %}
            when {{ column }} is null and lower({{ labelclock.read_text(column ~ '_raw', 'text') }}) not like '%nan'
                then {{ labelclock.raise_as_of_value_error('keys', key.name, column ~ '_raw',
                    'The ' ~ side ~ ' key is a float too large to be exact, so it may be a rounded id. '
                    ~ 'Load that column as an integer or as text.') }}
    {%- endif -%}
{%- endmacro %}


{#- 1 or 0. NULL is 0. -#}
{% macro read_deletion_flag(column, name) -%}
    {%- set text = 'lower(' ~ labelclock.read_text(column, 'text') ~ ')' -%}
    case
        when coalesce({{ text }}, 'false') in ({{ labelclock.spellings('false') }}) then 0
        when {{ text }} in ({{ labelclock.spellings('true') }}) then 1
        else {{ labelclock.raise_as_of_value_error('is_deleted', name, column, 'Write true or false.') }}
    end
{%- endmacro %}


{% macro raise_as_of_value_error(parameter, name, column, remedy) -%}
    {%- set message -%}
        'labelclock: as_of_join cannot read `' || {{ labelclock.as_text(column) }}
            || {{ labelclock.text_literal('` in the column `' ~ name ~ '` of `' ~ parameter ~ '`. ' ~ remedy) }}
    {%- endset -%}
    {{ labelclock.raise_sql_error(message) }}
{%- endmacro %}
