{#- Each load records how many rows it stored in each ledger, and the sum of their checksums. -#}

{% macro list_checked_ledgers(format) %}
    {% do return([
        'prediction_events', 'score_events', 'outcome_events', 'heartbeats', 'load_sources', 'label_definitions', 'calendar_days', 'erased_keys',
    ] + (['prediction_amendments', 'rejections', 'problem_events'] if format > 1 else [])) %}
{% endmacro %}


{#- An engine's checksum function can change with its version. This value then does too. -#}
{% macro hash_probe() -%}
    {%- set values = [] -%}
    {%- for type, value in {'text': 'a text of some length', 'timestamp': '2025-01-01', 'double': 0.1, 'amount': 0.1, 'boolean': 'true', 'int': 1}.items() -%}
        {%- do values.append("cast('" ~ value ~ "' as " ~ labelclock.column_type(type) ~ ')') -%}
    {%- endfor -%}
    {{ labelclock.as_text(labelclock.row_checksum(values + [labelclock.null_of('text')])) }}
{%- endmacro %}


{#- A column that a slice or a later format added counts only where it has a value, so that adding one changes no checksum. -#}
{% macro sum_checksums(ledger_name, stored_columns=[]) -%}
    {%- set base_columns = (labelclock.get_format_1_columns().get(ledger_name) or labelclock.ledger_columns()[ledger_name]) | list -%}
    sum({{ labelclock.row_checksum(labelclock.quoted_list(base_columns).split(', ')) }})
    {%- for column in stored_columns if column not in base_columns %}
        + coalesce(sum(case when {{ labelclock.identifier(column) }} is not null then {{ labelclock.row_checksum([
            'source_name' if ledger_name == 'load_sources' else 'prediction_id',
            labelclock.as_text(labelclock.text_literal(column)), labelclock.identifier(column),
        ]) }} end), 0)
    {%- endfor %}
{%- endmacro %}


{% macro select_stored_checksums(ledgers, ledger_names, format, condition) -%}
{%- for name in ledger_names %}
{%- set columns = labelclock.column_names(ledgers[name]) if name == 'prediction_events' else labelclock.ledger_columns()[name] if format > 1 else [] %}
select
    '{{ name }}' as ledger_name,
    load_id as covered_load_id,
    count(*) as row_count,
    cast({{ labelclock.sum_checksums(name, columns) }} as {{ labelclock.column_type('text') }}) as checksum
from {{ ledgers[name] }}
where {{ condition }}
group by load_id
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}


{% macro select_report_checksums(reports) -%}
    select report_number, count(*) as row_count, {{ labelclock.as_text(labelclock.sum_checksums('reports')) }} as checksum
    from {{ reports }}
    group by report_number
{%- endmacro %}


{% macro write_checksums(ledgers, load, checksums) %}
    {% set query %}
        select actual.*, {{ labelclock.hash_probe() }}, {{ labelclock.time_literal(labelclock.run_time()) }}, {{ load.load_id }}
        from ({{ checksums }}) as actual
    {% endset %}
    {% do labelclock.append_rows(ledgers.checksums, labelclock.ledger_columns().checksums, query) %}
{% endmacro %}


{#- If the engine's checksum function has changed, all loads and reports get new checksums, once their counts are verified. -#}
{% macro write_load_checksums(ledgers, load, previous_load) %}
    {% set ledger_names = labelclock.list_checked_ledgers(load.format) %}
    {% set is_new_function = previous_load.load_id and previous_load.hash_probe | string != load.hash_probe %}
    {% if is_new_function %}
        {% do labelclock.verify_checksums(ledgers, previous_load) %}
        {% set reports %}
            select 'reports' as ledger_name, actual.*
            from ({{ labelclock.select_report_checksums(ledgers.reports) }}) as actual
            where exists (
                select 1 from {{ ledgers.checksums }} as recorded
                where ledger_name = 'reports' and covered_load_id = report_number and recorded.row_count = actual.row_count
            )
        {% endset %}
        {% do labelclock.write_checksums(ledgers, load, reports) %}
    {% endif %}
    {% set condition = labelclock.is_committed(load) if is_new_function else 'load_id = ' ~ load.load_id %}
    {% do labelclock.write_checksums(ledgers, load, labelclock.select_stored_checksums(ledgers, ledger_names, load.format, condition)) %}
{% endmacro %}


{#- After an erasure. A load that has no rows left in a ledger gets a count of 0. -#}
{% macro rewrite_checksums(ledgers, load) %}
    {% set ledger_names, is_committed = labelclock.list_checked_ledgers(load.format), labelclock.is_committed(load) %}
    {% do labelclock.write_checksums(ledgers, load, labelclock.select_stored_checksums(ledgers, ledger_names, load.format, is_committed)) %}
    {% set emptied %}
        select ledger_name, covered_load_id, 0 as row_count, '0' as checksum
        from {{ ledgers.checksums }}
        where {{ is_committed }} and ledger_name <> 'reports'
        group by ledger_name, covered_load_id
        having max(recorded_at) < {{ labelclock.time_literal(labelclock.run_time()) }}
    {% endset %}
    {% do labelclock.write_checksums(ledgers, load, emptied) %}
{% endmacro %}


{% macro verify_checksums(ledgers, load) %}
    {% for row in labelclock.fetch(labelclock.select_ledger_faults(ledgers, load) ~ ' limit 1') %}
        {% do labelclock.refuse(row.ledger_name ~ ': ' ~ row.problem) %}
    {% endfor %}
{% endmacro %}


{#- `is_checked` is a condition in which `@` stands for the load_id of the rows. -#}
{% macro select_ledger_faults(ledgers, load, is_checked='true') -%}
with recorded as (
    select *
    from (
        select checksums.*, row_number() over (partition by ledger_name, covered_load_id order by recorded_at desc) as recency
        from {{ ledgers.checksums }} as checksums
        where {{ labelclock.is_committed(load) }} and ledger_name <> 'reports' and {{ is_checked.replace('@', 'covered_load_id') }}
    ) as recordings
    where recency = 1
),

actual as (
    {{ labelclock.select_stored_checksums(ledgers, labelclock.list_checked_ledgers(load.format), load.format,
        labelclock.is_committed(load) ~ ' and ' ~ is_checked.replace('@', 'load_id')) }}
),

faults as (
    select
        ledger_name,
        'load ' || covered_load_id || case
            when coalesce(recorded.row_count, 0) <> coalesce(actual.row_count, 0)
                then ' recorded ' || coalesce(recorded.row_count, 0) || ' rows, but ' || coalesce(actual.row_count, 0) || ' are stored'
            when recorded.checksum <> actual.checksum and hash_probe = {{ labelclock.hash_probe() }}
                then ' recorded another checksum than its rows have'
        end as problem
    from recorded
    full join actual using (ledger_name, covered_load_id)

    union all
    select 'loads', 'load ' || previous_load_id || ' is gone'
    from {{ ledgers.loads }} as loads
    where previous_load_id > 0 and previous_load_id not in (select earlier.load_id from {{ ledgers.loads }} as earlier)

    {#- The tables below have no checksum, since their rows commit the others. So they must agree with the rows that name them. #}
    union all
    select 'loads', 'load ' || loads.load_id || ' has another time or count than its sources recorded'
    from {{ ledgers.loads }} as loads
    inner join (
        select load_id, max(loaded_at) as loaded_at, sum(rows_added) as rows_added from {{ ledgers.load_sources }} group by load_id
    ) as checkpoints on loads.load_id = checkpoints.load_id
    where loads.loaded_at <> checkpoints.loaded_at or predictions_added + scores_added + outcomes_added <> rows_added

    union all
    select distinct 'erasures', 'erasure ' || erasure_id || ' is gone'
    from {{ ledgers.erased_keys }} as erased_keys
    where erasure_id not in (select steps.erasure_id from {{ ledgers.erasures }} as steps)
    {%- if load.correction_id %}

    union all
    select 'corrections', 'a correction up to {{ load.correction_id }} is gone'
    from {{ ledgers.corrections }}
    where correction_id <= {{ load.correction_id }}
    having count(distinct correction_id) < {{ load.correction_id }}
    {%- endif %}
)

select ledger_name, problem || '. The table was changed outside dbt; restore it from a backup.' as problem
from faults
where problem is not null
{%- endmacro %}
