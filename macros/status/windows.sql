{#-
    Each row's window in one step. It opens from `base_at`: the prediction, its touch, or the time at which the step
    before was reached. Its clock runs from `clock_from`, which is later if it waits for a start event. A row without a
    base has no window. Having one depends on the outcome, so all rows of such a label mature on the longest path.

        match_end       the end of the time in which outcomes are matched. An event that they caused can move window_end before it
        path_end        the end of the longest path, on which the row matures
        exposed_until   the end of the time in which an interruption or an outage concerns the row

    `inputs` has the step's configuration, its evidence summary, origin_at, latest_origin_at and earlier_matures_at.
-#}
{% macro select_windows(inputs, relations, config) -%}
{%- set zones = config.month_zones -%}
{%- set has_paths = config.step_counts != [1] or 'start' in config.event_roles -%}
with with_clock as (
    select
        inputs.*,
        {%- for name in ['horizon_seconds', 'horizon_months', 'grace_seconds', 'grace_months', 'clock_key'] %}
        {{ 'coalesce(choices.' ~ name ~ ', default_' ~ name ~ ')' if config.clock_slices else 'default_' ~ name }} as {{ name }},
        {%- endfor %}
        {{ labelclock.add_duration_columns('origin_at', 'wait', zones) }} as wait_ends_at,
        {{ labelclock.add_duration_columns('latest_origin_at', 'wait', zones) }} as latest_wait_ends_at,
        coalesce(start_type, '') = 'touch' or step_index > 1 as has_path
    from {{ inputs }} as inputs
    {%- if config.clock_slices %}
    left join {{ relations.clock_choices }} as choices
        on inputs.config_index = choices.config_index
            and choices.slice_value = case clock_slice
                {%- for column in config.clock_slices %}
                when {{ labelclock.text_literal(column) }} then {{ labelclock.lower_case(adapter.quote(column)) }}
                {%- endfor %}
            end
    {%- endif %}
),

with_start as (
    select
        with_clock.*,
        {%- if has_paths %}
        case when start_type is null then origin_at when start_event_at < wait_ends_at then greatest(start_event_at, origin_at) end
            as clock_from,
        case when has_path then latest_wait_ends_at end as latest_from,
        case when start_type = 'starts' then wait_ends_at end as start_timeout_at
        {%- else %}
        origin_at as clock_from, {{ labelclock.null_of('timestamp') }} as latest_from, {{ labelclock.null_of('timestamp') }} as start_timeout_at
        {%- endif %}
    from with_clock
),

with_base as (
    select
        with_start.*,
        {{ "case when start_type = 'touch' then clock_from else origin_at end" if has_paths else 'origin_at' }} as base_at,
        {{ labelclock.add_duration_columns('clock_from', 'horizon', zones) }} as own_elapsed_end,
        {{ labelclock.add_duration_columns('latest_from', 'horizon', zones) }} as latest_elapsed_end
    from with_start
    {{ labelclock.fence() if zones or has_paths }}
),

with_deadlines as (
    select
        with_base.*,
        {%- for path in ['own', 'latest'] %}
        {%- set elapsed_maturity = labelclock.add_duration_columns(path ~ '_elapsed_end', 'grace', zones) %}
        {%- if config.calendar_clocks %}
        case when with_base.clock_key is null then {{ path }}_elapsed_end else {{ path }}.ends_at end as {{ path }}_end,
        case when with_base.clock_key is null then {{ elapsed_maturity }} else {{ path }}.matures_at end as {{ path }}_maturity,
        {%- else %}
        {{ path }}_elapsed_end as {{ path }}_end,
        {{ elapsed_maturity }} as {{ path }}_maturity,
        {%- endif %}
        {%- endfor %}
        {{ labelclock.add_gap('base_at', config) }} as window_start,
        {{ labelclock.add_gap('predicted_at', config) }} as opens_at
    from with_base
    {%- if config.calendar_clocks %}
    {{ labelclock.join_deadlines(relations.deadlines, 'own', 'with_base', 'clock_from') }}
    {{ labelclock.join_deadlines(relations.deadlines, 'latest', 'with_base', 'latest_from') }}
    {%- endif %}
),

with_bounds as (
    select
        with_deadlines.*,
        {%- if has_paths or config.event_roles %}
        case when base_at is not null then greatest(window_start, least(coalesce(own_end, start_timeout_at), while_on_treatment_event_at)) end
            as match_end,
        coalesce(greatest(latest_end, own_end), start_timeout_at) as path_end,
        coalesce(greatest(latest_maturity, own_maturity, earlier_matures_at), start_timeout_at) as matures_at,
        base_at is not null and clock_from is null as is_unstarted
        {%- else %}
        own_end as match_end, own_end as path_end, own_maturity as matures_at, false as is_unstarted
        {%- endif %}
    from with_deadlines
    {{ labelclock.fence() if zones or has_paths or config.event_roles }}
)

select
    with_bounds.*,
    case when has_path then least(path_end, while_on_treatment_event_at) else match_end end as exposed_until,
    -- An event never counts for the window that it opened: of two views at one instant, the step before used one.
    -- Step 0 is the touch.
    0
    {%- for index in (range(relations.step_index) if config.has_openers else []) %}
        + case when is_opened_by_step_{{ index }} and used_at_{{ index }} = window_start then used_count_{{ index }} else 0 end
    {%- endfor %} as used_count
from with_bounds
{%- endmacro %}


{#- Under a calendar, a gap of whole days counts from the local midnight. -#}
{% macro add_gap(timestamp, config) -%}
    {%- for zone in config.gap_zones -%}
        {%- set local = labelclock.add_interval(
            labelclock.add_interval(labelclock.get_local_day(timestamp, zone), 'gap_months', 'month'), 'gap_seconds', 'second') -%}
        {{ 'case gap_timezone' if loop.first }} when {{ labelclock.text_literal(zone) }} then {{ labelclock.local_to_utc(local, zone) }}
        {{- ' else ' if loop.last }}
    {%- endfor -%}
    {{ labelclock.add_duration_columns(timestamp, 'gap', config.month_zones) }}{{ ' end' if config.gap_zones }}
{%- endmacro %}
