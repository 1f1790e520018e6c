{#- Finds and describes the source rows that a load could not store. -#}

{#- A readable row that is not stored by now, though its id is, lost a tie. -#}
{% macro select_rejected_rows(source, load) -%}
{%- set observed_at = 'observed_at' if 'observed_at' in source.fields else labelclock.null_of('timestamp') ~ ' as observed_at' -%}
{%- set fields = 'event_id, ' ~ source.event_time ~ ' as event_time, ' ~ observed_at -%}
{%- set stored_values -%}
    'id=' || event_id
    {%- for column in labelclock.list_staged_columns(source) if not (source.erased and column == 'entity') %}
        || {{ labelclock.text_literal(', ' ~ column.removeprefix('is_') ~ '=') }} || coalesce({{ labelclock.as_text(adapter.quote(column)) }}, 'NULL')
    {%- endfor %}
{%- endset -%}
select
    rejected.*,
    md5(raw_values) || '-' || row_number() over (partition by raw_values order by event_id) as rejection_key
from (
    select {{ fields }}, split_part(problem, ' ', 1) as reason, {{ labelclock.describe_parse_problem(source) }} as problem, raw_values
    from ({{ source.staged_rows }}) as staged
    where problem is not null
    {%- if source.may_have_conflicts %}

    union all
    select {{ fields }}, 'conflict', {{ labelclock.text_literal(labelclock.describe_conflict(source)) }}, {{ stored_values }}
    from {{ '(' ~ source.readable_rows ~ ')' if source.kind == 'outcomes' else source.changes }} as staged
    where not exists (
        select 1 from ({{ labelclock.select_stored_events(source, load) }}) as stored
        where stored.event_id = staged.event_id and {{ labelclock.has_same_content(source, 'staged', 'stored') }}
    )
    {%- if source.kind == 'outcomes' %} and exists (
        select 1 from ({{ labelclock.select_stored_events(source, load) }}) as stored
        where stored.event_id = staged.event_id and stored.state = staged.state and stored.sequence is not distinct from staged.sequence
            {{- ' and stored.observed_at = staged.observed_at' if 'observed_at' in source.fields }}
    )
    {%- endif %}
    {%- endif %}
    {%- if source.has_vanished_rows %}

    union all
    select {{ fields }}, 'vanished', 'this outcome is stored, and has left the source', 'id=' || event_id
    from {{ source.removed }}
    where removal = 'vanished'
    {%- endif %}
    {%- if source.heartbeat %}

    union all
    select null, null, null, 'bad_time', 'the heartbeat is no time in ISO order such as 2026-01-31 10:00', raw_values
    from {{ source.staged_heartbeats }}
    where heartbeat_at is null
    {%- endif %}
) as rejected
{%- endmacro %}


{#- Over a staged row's `problem`. -#}
{% macro describe_parse_problem(source) -%}
{%- set key = "'`' || split_part(problem, ' ', 2) || '`" -%}
case
    when problem = 'no_id' then '`id` is empty, or a placeholder such as None'
    {%- for name, field in source.fields.items() if name in ['predicted_at', 'occurred_at', 'observed_at'] and field.kind == 'text' %}
    {%- for unit, divisor in [('seconds', ''), ('milliseconds', ' / 1000')] %}
    when problem = 'bad_time {{ name }} {{ unit }}'
        then {{ labelclock.text_literal('`' ~ name ~ '` is a number. For ' ~ unit ~ ' since 1970, write `' ~ name ~ ': to_timestamp(cast('
            ~ field.sql ~ ' as ' ~ labelclock.column_type('double') ~ ')' ~ divisor ~ ')`') }}
    {%- endfor %}
    {%- endfor %}
    when problem = 'bad_time observed_at future' then {{ labelclock.text_literal(labelclock.get_future_time_message()) }}
    when problem like 'bad_time%'
        then {{ key }} is empty, or no time from 1900 to 2999 in ISO order such as 2026-01-31 10:00'
            || '. For another spelling in a file, give its format in `times` of read_file (docs/files.md)'
    when problem = 'bad_value state' then '`state` is not provisional, confirmed or retracted'
    when problem = 'bad_value type' then '`type` is empty'
    when problem in ('bad_value score', 'bad_value value', 'bad_value sequence')
        then {{ key }} is no finite number such as 1234.5'
            || '. For 1,5 or 1,234.5 in a file, name the column in `decimal_comma` or `decimal_point` of read_file (docs/files.md)'
    when problem in ('bad_value pass_probability', 'bad_value propensity') then {{ key }} is no probability from 0 to 1'
    when problem = 'bad_value rank' then '`rank` is no whole number from 0 to 1000000'
    when split_part(problem, ' ', 2) in ('decision', 'eligible', 'withheld', 'overridden', 'served', 'randomised', 'unranked')
        then {{ key }} is not true/false, yes/no, y/n or 1/0'
    else {{ key }} is a float too large to be exact; load the column as text'
end
{%- endmacro %}


{% macro describe_conflict(source) %}
    {% do return({
        'predictions': 'this id is stored with other content; give each prediction an id of its own',
        'scores': 'this id and model_version are stored with other content; a score cannot be changed',
        'outcomes': 'another version has the same id, observed_at, sequence and state; declare a `sequence` that orders them',
    }[source.kind]) %}
{% endmacro %}
