{% macro spark__engine_name() %}{% do return('spark') %}{% endmacro %}

{% macro spark__column_types() %}
    {% do return({'text': 'string', 'timestamp': 'timestamp_ntz', 'instant': 'timestamp'}) %}
{% endmacro %}

{#- Spark substitutes ${...} even inside a literal. -#}
{% macro spark__text_literal(text) -%}
    '{{ text.replace('\\', '\\\\').replace("'", "\\'").replace('${', '$\\u007B').replace('\n', '\\n') }}'
{%- endmacro %}

{% macro spark__matches(text, pattern) %}regexp_like({{ text }}, {{ pattern }}){% endmacro %}

{#- xxhash64 skips NULLs, so a number after each column keeps it in its place. A bigint's sum would overflow. -#}
{% macro spark__row_hash(columns) %}cast(xxhash64({{ columns | join(', 0, ') }}) as decimal(20, 0)){% endmacro %}

{% macro spark__divide_whole(dividend, divisor) %}({{ dividend }}) div ({{ divisor }}){% endmacro %}

{#- A cast would go through the session's zone. -#}
{% macro spark__instant_to_utc(instant) -%}
    timestampadd(microsecond, unix_micros({{ instant }}), timestamp_ntz '1970-01-01')
{%- endmacro %}

{#- Spark picks the earlier of a repeated time, so also try the offset of the next day. -#}
{% macro spark__local_to_utc(local, zone) -%}
    {%- set later = "convert_timezone(" ~ zone ~ ", 'UTC', " ~ local ~ " + interval '24' hour) - interval '24' hour" -%}
    case when convert_timezone('UTC', {{ zone }}, {{ later }}) = {{ local }} then {{ later }}
        else convert_timezone({{ zone }}, 'UTC', {{ local }}) end
{%- endmacro %}

{% macro spark__utc_to_local(utc, zone) %}convert_timezone('UTC', {{ zone }}, {{ utc }}){% endmacro %}

{#- timestampdiff would go through the session's zone, and move the hour that it skips. -#}
{% macro spark__epoch_micros(moment) %}((({{ moment }}) - timestamp_ntz '1970-01-01') div interval '0.000001' second){% endmacro %}

{% macro spark__hint_small(name) %}/*+ broadcast({{ name }}) */{% endmacro %}

{% macro spark__hint_inline() %}{% endmacro %}

{% macro spark__prefers_stored_steps() %}{% do return(true) %}{% endmacro %}

{#- The analyzer resolves about one level of subquery in each iteration, and a funnel of three steps exceeds its default of 100. -#}
{% macro spark__allow_deep_plans() %}{% do run_query('set spark.sql.analyzer.maxIterations = 1000') %}{% endmacro %}
