{#- With storage.sql, all that differs by engine. Each engine's file gives these; where `default__` is standard SQL, it may leave one out. -#}

{#- An adapter that inherits another's macros answers with its parent's name, and is refused until it gives its own. -#}
{% macro require_engine() %}
    {% if execute and adapter.dispatch('engine_name', 'labelclock')() != adapter.type() %}
        {% do labelclock.refuse('the adapter `' ~ adapter.type() ~ '` is not one that labelclock has run on (duckdb, postgres, spark). '
            ~ 'To add it, write `' ~ adapter.type() ~ '__<primitive>` macros for: engine_name, column_types, epoch_micros, '
            ~ 'divide_whole, matches, row_hash; and check the defaults of: text_literal, as_text, lower_case, type_name, '
            ~ 'require_version, instant_to_utc, local_to_utc, utc_to_local, add_seconds, add_months, add_interval, repeated_values, steer_planner, allow_deep_plans, '
            ~ 'hint_small, hint_inline, prefers_stored_steps, fence, prefers_small_sorts, row_checksum, create_ledger, has_atomic_statements, create_scratch_table, '
            ~ 'append_to_cache, list_interrupted_appends, await_writers, commit_writes, after_append, replace_rows, list_tables, list_load_tables, '
            ~ 'delete_rows, update_rows, recover_rewrite, replace_view, replace_table, list_dependent_views. See docs/engines.md.') %}
    {% endif %}
{% endmacro %}

{% macro default__engine_name() %}{% do return(none) %}{% endmacro %}


{% macro require_version() %}{% do adapter.dispatch('require_version', 'labelclock')() %}{% endmacro %}

{% macro default__require_version() %}{% endmacro %}


{#- The engine's names for text, double, timestamp (no zone) and instant (with a zone). -#}
{% macro column_type(name) %}
    {%- do return(adapter.dispatch('column_types', 'labelclock')().get(name, 'decimal(31, 9)' if name == 'amount' else name)) -%}
{% endmacro %}

{% macro default__column_types() %}{% do labelclock.require_engine() %}{% do return({}) %}{% endmacro %}


{% macro text_literal(text) %}{{ adapter.dispatch('text_literal', 'labelclock')(text | string) }}{% endmacro %}

{% macro default__text_literal(text) %}'{{ text.replace("'", "''") }}'{% endmacro %}


{#- Text that compares and sorts by its bytes. -#}
{% macro as_text(value) %}{{ adapter.dispatch('as_text', 'labelclock')(value) }}{% endmacro %}

{% macro default__as_text(value) %}cast({{ value }} as {{ labelclock.column_type('text') }}){% endmacro %}


{% macro lower_case(text) %}{{ adapter.dispatch('lower_case', 'labelclock')(text) }}{% endmacro %}

{% macro default__lower_case(text) %}lower({{ text }}){% endmacro %}


{#- Whether a regular expression is found in the text. -#}
{% macro matches(text, pattern) %}{{ adapter.dispatch('matches', 'labelclock')(text, labelclock.text_literal(pattern)) }}{% endmacro %}


{% macro type_name(value) %}{{ adapter.dispatch('type_name', 'labelclock')(value) }}{% endmacro %}

{% macro default__type_name(value) %}typeof({{ value }}){% endmacro %}


{#- A whole number whose sum over many rows cannot overflow. It need not be stable across versions. -#}
{% macro row_hash(columns) %}{{ adapter.dispatch('row_hash', 'labelclock')(columns) }}{% endmacro %}


{#- As row_hash, for detecting edits: the sum over rows must change with a sign, and when two rows exchange a value. -#}
{% macro row_checksum(columns) %}{{ adapter.dispatch('row_checksum', 'labelclock')(columns) }}{% endmacro %}

{% macro default__row_checksum(columns) %}{{ labelclock.row_hash(columns) }}{% endmacro %}


{#- Division of whole numbers that are not negative, rounded down. -#}
{% macro divide_whole(dividend, divisor) %}({{ adapter.dispatch('divide_whole', 'labelclock')(dividend, divisor) }}){% endmacro %}


{% macro instant_to_utc(instant) %}{{ adapter.dispatch('instant_to_utc', 'labelclock')(instant) }}{% endmacro %}

{% macro default__instant_to_utc(instant) %}timezone('UTC', {{ instant }}){% endmacro %}


{#- A local time that daylight saving repeats must give the later instant. -#}
{% macro local_to_utc(local, zone) -%}
    {{ local if zone == 'UTC' else adapter.dispatch('local_to_utc', 'labelclock')(local, labelclock.text_literal(zone)) }}
{%- endmacro %}

{% macro default__local_to_utc(local, zone) %}timezone('UTC', timezone({{ zone }}, {{ local }})){% endmacro %}


{% macro utc_to_local(utc, zone) -%}
    {{ utc if zone == 'UTC' else adapter.dispatch('utc_to_local', 'labelclock')(utc, labelclock.text_literal(zone)) }}
{%- endmacro %}

{% macro default__utc_to_local(utc, zone) %}timezone({{ zone }}, timezone('UTC', {{ utc }})){% endmacro %}


{% macro epoch_micros(moment) %}{{ adapter.dispatch('epoch_micros', 'labelclock')(moment) }}{% endmacro %}


{#- `seconds` is a constant, and may have a sign and a fraction. -#}
{% macro add_seconds(moment, seconds) -%}
    {{ adapter.dispatch('add_seconds', 'labelclock')(moment, seconds) if seconds else moment }}
{%- endmacro %}

{% macro default__add_seconds(moment, seconds) %}({{ moment }} + interval '{{ seconds }} seconds'){% endmacro %}


{#- Clamps to the last day of the month. -#}
{% macro add_months(moment, months) %}{{ adapter.dispatch('add_months', 'labelclock')(moment, months) }}{% endmacro %}

{% macro default__add_months(moment, months) %}({{ moment }} + interval '{{ months }} months'){% endmacro %}


{#- The values that a query, whose one column is `value`, gives more than once. -#}
{% macro repeated_values(query) %}{{ adapter.dispatch('repeated_values', 'labelclock')(query) }}{% endmacro %}

{% macro default__repeated_values(query) -%}
    select value from ({{ query }}) as all_values group by value having count(*) > 1
{%- endmacro %}


{#- Runs before the package's own large statements, in their transaction. -#}
{% macro steer_planner() %}{% do adapter.dispatch('steer_planner', 'labelclock')() %}{% endmacro %}

{% macro default__steer_planner() %}{% endmacro %}


{#- Goes after `select`, where the relation of that name is known to be small. -#}
{% macro hint_small(name) %}{{ adapter.dispatch('hint_small', 'labelclock')(name) }}{% endmacro %}

{% macro default__hint_small(name) %}{% endmacro %}


{#- Ends a subquery whose expressions must not be copied into each place that reads them. -#}
{% macro fence() %}{{ adapter.dispatch('fence', 'labelclock')() }}{% endmacro %}

{% macro default__fence() %}{% endmacro %}


{#- Whether several sorts of a table are faster than one sort of as many copies. -#}
{% macro prefers_small_sorts() %}{% do return(adapter.dispatch('prefers_small_sorts', 'labelclock')()) %}{% endmacro %}
{% macro default__prefers_small_sorts() %}{% do return(false) %}{% endmacro %}


{#- `count` is an expression of whole `unit`s, 'second' or 'month', and may be negative. -#}
{% macro add_interval(timestamp, count, unit) %}{{ adapter.dispatch('add_interval', 'labelclock')(timestamp, count, unit) }}{% endmacro %}

{% macro default__add_interval(timestamp, count, unit) %}({{ timestamp }} + ({{ count }}) * interval '1' {{ unit }}){% endmacro %}


{#- Goes after the `as` of a common table expression, so that it is planned at each reference. -#}
{% macro hint_inline() %}{{ adapter.dispatch('hint_inline', 'labelclock')() }}{% endmacro %}

{% macro default__hint_inline() %}not materialized {% endmacro %}


{#- True if the engine plans a common table expression again at each reference, so that a shared step must be a table. -#}
{% macro prefers_stored_steps() %}{% do return(adapter.dispatch('prefers_stored_steps', 'labelclock')()) %}{% endmacro %}

{% macro default__prefers_stored_steps() %}{% do return(false) %}{% endmacro %}


{#- Raises the session's limit on the nesting of a query, where the engine has one. -#}
{% macro allow_deep_plans() %}{% do adapter.dispatch('allow_deep_plans', 'labelclock')() %}{% endmacro %}

{% macro default__allow_deep_plans() %}{% endmacro %}
