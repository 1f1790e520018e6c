{#- From a source's raw values to the ledger's columns. -#}

{#- Text that exports and trackers write for "no value". As a key it would merge unrelated rows. -#}
{% macro list_placeholder_keys() %}
    {% do return([
        'none', 'null', 'nil', 'nan', 'na', 'n/a', '#n/a', '<na>', 'nat', '\\n', 'undefined', 'unknown', '(not set)', '(none)', '(null)',
        '-', '00000000-0000-0000-0000-000000000000',
    ]) %}
{% endmacro %}


{#- `problem` is NULL, or the reason for rejection and the key that caused it. Rows with one also have their `raw_values`. -#}
{% macro select_parsed_rows(source, condition, load) -%}
{%- set parsers = labelclock.get_field_parsers(source) -%}
{%- set entity_parts = [] -%}
{%- for key in parsers if key.startswith('entity') %}{% do entity_parts.append(adapter.quote('key_' ~ key)) %}{% endfor -%}
{#- One prediction has a score from each version. -#}
{%- set id_parts = ['key_id', "coalesce(read_model_version, '')"] if source.kind == 'scores' and source.model_version else ['key_id'] -%}
{%- set has_future_rows = source.has_rejections and 'observed_at' in parsers -%}
with parsed as (
    select
        {%- for key, parser in parsers.items() %}
        {{ parser.sql }} as {{ adapter.quote('read_' ~ key) }},
        {%- endfor %}
        raw.*
    from ({{ labelclock.raw_rows(source) }}) as raw
    where {{ condition }}
),

keyed as (
    select
        {%- for key, field in source.fields.items() if key in ['id', 'prediction_id', 'case_id'] or key.startswith('entity') %}
        {%- set value = adapter.quote('read_' ~ key) %}
        case
            when {{ 'true' if field.kind != 'text' else 'lower(' ~ value ~ ') not in (' ~ labelclock.text_list(labelclock.list_placeholder_keys()) ~ ')' }}
            {{- " and " ~ value ~ " <> '-1'" if key.startswith('entity') }}
                then {{ value }}
        end as {{ adapter.quote('key_' ~ key) }},
        {%- endfor %}
        parsed.*
    from parsed
),

validated as (
    select
        keyed.*,
        case
            when key_id is null and (read_id is not null or not ({{ labelclock.is_given('raw_id', source.fields.id.kind) }})) then 'no_id'
            {%- for key, parser in parsers.items() | sort(attribute='1.reason') if parser.reason %}
            {%- set field = source.fields[key] %}
            when {{ adapter.quote('read_' ~ key) }} is null
                {%- if not parser.is_required %} and {{ labelclock.is_given(field.column, field.kind) }}{% endif %}
                then '{{ parser.reason }} {{ key }}'
                {%- if parser.reason == 'bad_time' and field.kind == 'text' %} || case
                    when {{ labelclock.matches(labelclock.read_text(field.column, 'text'), '^[0-9]{9,10}([.][0-9]+)?$') }} then ' seconds'
                    when {{ labelclock.matches(labelclock.read_text(field.column, 'text'), '^[0-9]{12,13}([.][0-9]+)?$') }} then ' milliseconds'
                    else ''
                end
                {%- endif %}
            {%- endfor %}
            {%- if 'observed_at' in parsers %}
            when read_observed_at > {{ labelclock.add_seconds(labelclock.time_literal(load.loaded_at), 90000 if source.timezone != 'UTC' else 86400) }}
                {{- ' or future_id is not null' if has_future_rows }} then 'bad_time observed_at future'
            {%- endif %}
        end as problem
    from keyed
    {%- if has_future_rows %}
    {#- The clock passing a future time does not make it true. #}
    left join (
        select distinct event_id as future_id, observed_at as future_observed_at
        from {{ labelclock.stored('rejections') }}
        where source_kind = 'outcomes' and {{ labelclock.of_source(source.name, source.revision, load) }}
            and problem = {{ labelclock.text_literal(labelclock.get_future_time_message()) }}
    ) as future_rows on key_id = future_id and read_observed_at = future_observed_at
    {%- endif %}
)

select
    {{ labelclock.join_keys(id_parts) }} as event_id,
    {%- for column in labelclock.list_staged_columns(source) %}
    {%- set key = column[3:] if column.startswith('is_') else column %}
    {%- if column == 'entity' %}
    {{ labelclock.join_keys(entity_parts) }} as entity,
    {%- elif column in ['prediction_id', 'case_id'] %}
    key_{{ 'id' if source.kind == 'scores' else column }} as {{ column }},
    {%- else %}
    {{ 'coalesce(read_' ~ key ~ ', false)' if key != column else adapter.quote('read_' ~ key) }} as {{ adapter.quote(column) }},
    {%- endif %}
    {%- endfor %}
    problem,
    case when problem is not null then
        {%- for key, field in source.fields.items() if not (source.erased and key.startswith('entity')) %}
        {{ labelclock.text_literal((', ' if not loop.first else '') ~ key ~ '=') }}
            || coalesce({{ labelclock.as_text(field.column) if field.kind != 'instant' else labelclock.read_text(field.column, 'instant') }}, 'NULL')
            {{- ' ||' if not loop.last }}
        {%- endfor %}
    end as raw_values,
    {{ labelclock.get_arrival_field(source).column }} as arrival,
    {{ labelclock.get_source_checksum(source) }} as row_checksum
from validated
{%- endmacro %}


{#- Stored rejections are matched by this text, so it is part of the stored format. -#}
{% macro get_future_time_message() %}
    {% do return('`observed_at` was more than a day ahead of the load that first read it; correct the time or the `timezone`') %}
{% endmacro %}


{#- For each declared key: its SQL, the reason to reject a row if that gives NULL, and whether an empty value does too. -#}
{% macro get_field_parsers(source) %}
    {% set bare_dates = {'predicted_at': 'day_start', 'occurred_at': 'day_end', 'observed_at': 'next_day'} %}
    {% set parsers = {} %}
    {% for key, field in source.fields.items() if key != 'loaded_at' %}
        {% if key in bare_dates %}
            {% set parser = labelclock.read_time(field.column, field.kind, source.timezone, bare_dates[key]), 'bad_time' %}
        {% elif key in ['score', 'value', 'sequence'] %}
            {% set parser = labelclock.read_number(field.column, field.kind, 'double' if key == 'score' else 'amount'), 'bad_value' %}
        {% elif key in ['pass_probability', 'propensity', 'rank'] %}
            {% set number = labelclock.read_number(field.column, field.kind, 'double') %}
            {% set parser = ('case when {0} between 0 and 1000000 and {0} = floor({0}) then cast({0} as int) end'.format(number)
                if key == 'rank' else labelclock.read_probability(number)), 'bad_value' %}
        {% elif key in ['decision', 'eligible', 'withheld', 'overridden', 'served', 'randomised', 'unranked'] %}
            {% set parser = labelclock.read_flag(field.column, field.kind), 'bad_value' if field.kind != 'boolean' else '' %}
        {% elif key == 'type' %}
            {% set parser = labelclock.read_word(field.column, field.kind), 'bad_value' %}
        {% elif key == 'state' %}
            {% set word = labelclock.read_word(field.column, field.kind) %}
            {% set parser = 'case when ' ~ word ~ " in ('provisional', 'confirmed', 'retracted') then " ~ word ~ ' end', 'bad_value' %}
        {% else %}
            {% set parser = labelclock.read_key(field.column, field.kind), 'bad_value' if field.kind in ['double', 'float', 'decimal'] else '' %}
        {% endif %}
        {% do parsers.update({key: {'sql': parser[0], 'reason': parser[1], 'is_required': key in bare_dates or key in ['type', 'state']}}) %}
    {% endfor %}
    {% do return(parsers) %}
{% endmacro %}
