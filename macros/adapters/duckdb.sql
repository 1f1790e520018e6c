{% macro duckdb__engine_name() %}{% do return('duckdb') %}{% endmacro %}

{#- On DuckDB 1.4, queries of the label history do not finish. -#}
{% macro duckdb__require_version() %}
    {% set version = run_query('select version() as version').rows[0][0] %}
    {% if modules.re.match('v(0[.]|1[.][0-4][.])', version) %}
        {% do labelclock.refuse('DuckDB ' ~ version ~ ' is too old. Nothing was changed. Install DuckDB 1.5 or later.') %}
    {% endif %}
{% endmacro %}

{% macro duckdb__column_types() %}{% do return({'text': 'varchar', 'instant': 'timestamp with time zone'}) %}{% endmacro %}

{% macro duckdb__matches(text, pattern) %}regexp_matches({{ text }}, {{ pattern }}){% endmacro %}

{% macro duckdb__row_hash(columns) %}hash({{ columns | join(', ') }}){% endmacro %}

{% macro duckdb__divide_whole(dividend, divisor) %}({{ dividend }}) // ({{ divisor }}){% endmacro %}

{% macro duckdb__epoch_micros(moment) %}epoch_us({{ moment }}){% endmacro %}

{#- Compressing keys, which seldom repeat, takes as long as the rest of a write. -#}
{% macro duckdb__create_ledger(relation, columns, layout) -%}
    create table {{ relation }} (
        {%- for name, type in columns.items() %}
        {{ name }} {{ type }}
        {{- ' using compression uncompressed' if name in ['"prediction_id"', '"score_id"', '"outcome_id"', '"entity"'] }}
        {{- ',' if not loop.last }}
        {%- endfor %}
    )
{%- endmacro %}

{#- Four times as fast as adding an interval. -#}
{% macro duckdb__add_seconds(moment, seconds) -%}
    make_timestamp(epoch_us({{ moment }}) + {{ (seconds | float * 1000000) | round | int }})
{%- endmacro %}

{% macro duckdb__add_interval(timestamp, count, unit) -%}
    {%- if unit == 'second' -%}
    make_timestamp(epoch_us({{ timestamp }}) + cast({{ count }} as bigint) * 1000000)
    {%- else -%}
    {{ labelclock.default__add_interval(timestamp, count, unit) }}
    {%- endif -%}
{%- endmacro %}

{#- DuckDB sorts much faster than it groups values that are all different. -#}
{% macro duckdb__repeated_values(query) -%}
    select distinct value from (select value, lag(value) over () as previous from ({{ query }} order by value)) where value = previous
{%- endmacro %}

{% macro duckdb__prefers_small_sorts() %}{% do return(true) %}{% endmacro %}


{#- A temporary table is not logged or compressed. dbt v2 cannot use one, since each of its queries has a new connection. -#}
{% macro duckdb__create_scratch_table(relation, query) %}
    {% set is_temporary = dbt_version.startswith('1.') %}
    {% set table = relation.identifier if is_temporary else relation %}
    {% do run_query('create or replace ' ~ ('temporary ' if is_temporary else '') ~ 'table ' ~ table ~ ' as ' ~ query) %}
    {% do return(table) %}
{% endmacro %}
