{% macro postgres__engine_name() %}{% do return('postgres') %}{% endmacro %}

{% macro postgres__column_types() %}
    {% do return({'double': 'double precision', 'instant': 'timestamp with time zone'}) %}
{% endmacro %}

{#- An E string means the same under either setting of standard_conforming_strings. -#}
{% macro postgres__text_literal(text) %}E'{{ text.replace('\\', '\\\\').replace("'", "''") }}'{% endmacro %}

{% macro postgres__as_text(value) %}(cast({{ value }} as text) collate "C"){% endmacro %}

{#- Under "C", lower() would leave all but ASCII alone. -#}
{% macro postgres__lower_case(text) %}(lower(({{ text }}) collate "und-x-icu") collate "C"){% endmacro %}

{% macro postgres__matches(text, pattern) %}({{ text }} ~ {{ pattern }}){% endmacro %}

{% macro postgres__type_name(value) %}cast(pg_typeof({{ value }}) as text){% endmacro %}

{% macro postgres__row_hash(columns) %}hash_record_extended(row({{ columns | join(', ') }}), 0){% endmacro %}

{#- row_hash is linear in its columns and ignores a numeric's sign, so edits can cancel out in a sum. The binary form has neither fault. -#}
{% macro postgres__row_checksum(columns) %}hash_record_extended(row(record_send(row({{ columns | join(', ') }}))), 0){% endmacro %}

{% macro postgres__divide_whole(dividend, divisor) %}cast({{ dividend }} as bigint) / ({{ divisor }}){% endmacro %}

{#- extract() is slow, since it gives a numeric. A double is exact for the time of day, but not for the whole epoch. -#}
{% macro postgres__epoch_micros(moment) -%}
    ((cast({{ moment }} as date) - date '1970-01-01') * 86400000000 + cast(date_part('epoch', cast({{ moment }} as time)) * 1000000 as bigint))
{%- endmacro %}

{% macro postgres__create_ledger(relation, columns, layout) -%}
    {#- A first run may have waited for another that made the tables. -#}
    create table if not exists {{ relation }} (
        {%- for name, type in columns.items() %}
        {{ name }} {{ type }}{{ ' collate "C"' if type == 'text' }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
    {%- if layout %};
    create index if not exists {{ adapter.quote(relation.identifier ~ '__by_load') }} on {{ relation }} using brin (load_id{{ ', predicted_at' if '"predicted_at"' in columns }})
    {%- endif %}
{%- endmacro %}

{% macro postgres__after_append(relation) %}{% do run_query('analyze ' ~ relation) %}{% endmacro %}

{#- A new load has no statistics, so its rows look like one, and a nested loop over them is quadratic. -#}
{% macro postgres__steer_planner() %}{% do run_query('set local enable_nestloop = off; set local jit = off') %}{% endmacro %}

{% macro postgres__fence() %}offset 0{% endmacro %}


{#- Before version 18 these zone names are read as abbreviations, without summer time. The IANA database links each to a city. -#}
{% macro resolve_postgres_zone(zone) %}
    {% set links = {'CET': 'Europe/Brussels', 'MET': 'Europe/Brussels', 'EET': 'Europe/Athens', 'WET': 'Europe/Lisbon'} %}
    {% set name = zone[2:-1] %}
    {% do return(labelclock.text_literal(links[name]) if name in links else zone) %}
{% endmacro %}

{% macro postgres__local_to_utc(local, zone) %}{{ labelclock.default__local_to_utc(local, labelclock.resolve_postgres_zone(zone)) }}{% endmacro %}

{% macro postgres__utc_to_local(utc, zone) %}{{ labelclock.default__utc_to_local(utc, labelclock.resolve_postgres_zone(zone)) }}{% endmacro %}


{#-
    Readers do not wait, and the lock ends with its transaction. That must be READ COMMITTED: a snapshot from before the
    wait would miss the other run's load.
-#}
{% macro postgres__await_writers(relation) %}
    {% set lock_name = labelclock.text_literal('labelclock ' ~ relation.schema) %}
    {% do run_query('commit; begin isolation level read committed; select 1 from pg_advisory_xact_lock(hashtext(' ~ lock_name ~ '))') %}
{% endmacro %}


{#- With `autocommit`, adapter.commit() would leave the transaction of await_writers open. -#}
{% macro postgres__commit_writes() %}
    {% do run_query('commit') if target.get('autocommit') %}
    {% do adapter.commit() %}
{% endmacro %}


{% macro postgres__create_scratch_table(relation, query) %}
    {% do run_query('create temporary table ' ~ relation.identifier ~ ' as ' ~ query ~ '; analyze ' ~ relation.identifier) %}
    {% do return(relation.identifier) %}
{% endmacro %}
