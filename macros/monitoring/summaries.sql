{#- What the summary models share. macros/monitoring/grading_plan.sql says how they are kept. -#}

{#-
    The body of a summary. `changes` has the `keys`, is_settled, and the `sums` ({name: type}) of the rows of `graded` times
    their sign. One of the sums is row_count. Stored rows that fail `is_kept` are dropped.
-#}
{% macro merge_summary(changes, keys, sums, is_kept='true') -%}
{%- set plan = labelclock.get_graded_plan() -%}
{%- set own_state = labelclock.read_marker(this) if plan.earlier else none -%}
{%- set columns = (keys + ['is_settled'] + sums | list) | join(', ') -%}
{%- set is_merged = plan.earlier and own_state == plan.state -%}
{%- do labelclock.refuse_stale_step(this) if plan.earlier and own_state not in [plan.earlier, plan.state] -%}
select
    {{ keys | join(', ') }},
    is_settled,
    {%- for name, type in sums.items() %}
    cast(sum({{ name }}) as {{ labelclock.column_type(type) }}) as {{ name }},
    {%- endfor %}
    {{ labelclock.set_marker(plan.state) }}
from (
    select {{ columns }} from {{ changes }} as changes{{ ' where false' if is_merged }}
    {%- if own_state %}
    union all
    select {{ columns }} from {{ this.render() }} as stored where {{ 'marker is null' if is_merged else 'is_settled' }}
    {%- endif %}
) as parts
where {{ is_kept }}
group by {{ keys | join(', ') }}, is_settled
having sum(row_count) <> 0
{%- endmacro %}


{#- What a summary keeps of by_grain. -#}
{% macro list_group_columns() %}
    {% do return(['label_name', 'group_key', 'grain', 'group_version', 'group_period', 'sliced_by', 'group_slice']) %}
{% endmacro %}


{#- Each label's cutoff, load, definition and watermark, as `graded` has them. -#}
{% macro select_label_stamps() -%}
    {%- set types = {'cutoff': 'timestamp', 'load_id': 'int', 'definition_hash': 'text', 'watched_through': 'timestamp'} -%}
    {%- set run_context, records = labelclock.get_run_context(), [] -%}
    {%- if labelclock.is_large_project() -%}
        {%- for label in labelclock.bind_to_run(run_context) -%}
            {%- do records.append(dict(label, label_name=label.name, load_id=run_context.load.load_id, watched_through=label.watermark)) -%}
        {%- endfor -%}
    {{ labelclock.select_config(records, dict(types, label_name='text')) }}
    {%- else -%}
    select distinct label_name, {{ types | join(', ') }} from {{ ref('labelclock__graded') }}
    {%- endif -%}
{%- endmacro %}


{#- The first UTC day that lies wholly at or after `time`, as a day_index. An age counts from it, so that it can be summed by day. -#}
{% macro get_first_whole_day(time) %}{{ labelclock.bucket(labelclock.epoch_micros(time) ~ ' + 86399999999', 86400000000) }}{% endmacro %}


{% macro get_age_days(first_whole_day, cutoff) %}greatest(0, {{ labelclock.get_day_index(cutoff) }} - {{ first_whole_day }}){% endmacro %}


{#- Whether the nowcast counts a graded row. -#}
{% macro is_followed_to_the_end() -%}
    (is_followed and status not in ('ineligible', 'withheld', 'missing_follow_up') and coalesce(stopped_at >= window_end, stopped_at is null))
{%- endmacro %}


{#- In a large project, a value keeps three significant digits, which bounds the size of its summary. -#}
{% macro round_if_large(value) -%}
    {%- set step = 'power(' ~ labelclock.as_double(10) ~ ', floor(log10(abs(' ~ value ~ '))) - 2)' -%}
    {%- if labelclock.is_large_project() -%}
    case when abs({{ value }}) > {{ labelclock.as_double('1e-300') }} then round({{ value }} / {{ step }}) * {{ step }} else {{ value }} end
    {%- else -%}
    {{ value }}
    {%- endif -%}
{%- endmacro %}
