{#-
    When a calendar clock that starts in [day_start, day_end) ends and matures. Each local day has a row for each UTC date
    that it overlaps, so that a lookup converts no time. Days whose legs leave the calendar have no row.
-#}
{% macro select_deadlines(calendars) -%}
with clocks as (
    {{ labelclock.select_config(calendars.records, calendars.types) }}
),

days as (
    select clock_key, local_day, is_business_day, business_days_so_far, next_business_day
    from {{ labelclock.stored('calendar_days') }} as calendar_days
    inner join clocks on {{ labelclock.equal_on('calendar_days', 'clocks', ['calendar_key', 'stored_at']) }}
),

start_ends as (
    select clocks.*, local_day as first_day, local_day as start_end_day
    from clocks
    inner join days on clocks.clock_key = days.clock_key
),

{% for leg in calendars.legs -%}
{%- set previous = 'start' if loop.first else calendars.legs[loop.index0 - 1].name -%}
{%- set day = labelclock.add_interval(
    labelclock.add_interval(previous ~ '_end_day', leg.name ~ '_months', 'month'), leg.name ~ '_seconds', 'second') -%}
{{ leg.name }}_ends as (
    select
        previous.*,
        case
            when {{ leg.name }}_business_days > 0 then counted.local_day
            when {{ leg.name }}_rolls then reached.next_business_day
            else {{ day }}
        end as {{ leg.name }}_end_day
    from {{ previous }}_ends as previous
    left join days as reached on previous.clock_key = reached.clock_key and {{ day }} = reached.local_day
    left join (select * from days where is_business_day) as counted
        on previous.clock_key = counted.clock_key
            and reached.business_days_so_far + {{ leg.name }}_business_days = counted.business_days_so_far
),

{% endfor -%}
{%- set last_horizon_leg, last_leg = (calendars.legs | selectattr('part', 'eq', 'horizon') | list)[-1].name, calendars.legs[-1].name -%}
instants as (
    {%- for zone in calendars.zones %}
    {%- set midnight = labelclock.local_to_utc('first_day', zone) %}
    {%- set hour_before = labelclock.add_seconds(midnight, -3600) %}
    select
        clock_key,
        first_day,
        -- Where daylight saving repeats midnight, the day starts at its first occurrence.
        case when {{ labelclock.utc_to_local(hour_before, zone) }} = first_day then {{ hour_before }} else {{ midnight }} end as day_start,
        {{ labelclock.local_to_utc(labelclock.add_seconds(last_horizon_leg ~ '_end_day', 86400), zone) }} as ends_at,
        {{ labelclock.local_to_utc(labelclock.add_seconds(last_leg ~ '_end_day', 86400), zone) }} as matures_at
    from {{ last_leg }}_ends
    where timezone = {{ labelclock.text_literal(zone) }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
),

local_days as (
    select
        instants.*,
        coalesce(lead(day_start) over (partition by clock_key order by first_day), {{ labelclock.add_seconds('day_start', 86400) }}) as day_end
    from instants
)

select clock_key, cast({{ labelclock.add_interval('day_start', 'offset_seconds', 'second') }} as date) as utc_date,
    day_start, day_end, ends_at, matures_at
from local_days
cross join (values (0), (86400), (172800)) as offsets (offset_seconds)
where matures_at is not null
    and cast({{ labelclock.add_interval('day_start', 'offset_seconds', 'second') }} as date) <= cast(day_end as date)
{%- endmacro %}


{% macro join_deadlines(deadlines, alias, rows, start) -%}
    left join {{ deadlines }} as {{ alias }}
        on {{ rows }}.clock_key = {{ alias }}.clock_key and cast({{ start }} as date) = {{ alias }}.utc_date
            and {{ alias }}.day_start <= {{ start }} and {{ start }} < {{ alias }}.day_end
{%- endmacro %}


{#- Refuses a prediction whose clock could leave its calendar. -#}
{% macro assert_calendars_cover(config) %}
    {% for step in config.steps if step.label.calendar_stored_at %}
        {% set label = step.label %}
        {% set key = ['coverage', step.label_key if step.clock_slice else step.default_clock_key, label.set_name, label.set_revision,
            labelclock.longest_lead(label), label.cutoff, config.load.load_id] | join(' ') %}
        {% for row in labelclock.once(key, labelclock.find_uncovered_days, label, config.load) %}
            {% do labelclock.refuse('label `' ~ label.name ~ '` uses the calendar `' ~ label.calendar.name ~ '`, which does not cover all '
                ~ 'clocks that can start from ' ~ row.first_day.date() ~ ' to ' ~ row.last_day.date()
                ~ ' through their end. Give it the holidays of those years as a list or a table, or widen its `years`.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro find_uncovered_days(label, load) %}
    {% set calendars = labelclock.create_calendar_config([label]) %}
    {% set query %}
        select
            {{ labelclock.get_local_day('first_start', label.calendar.timezone) }} as first_day,
            {{ labelclock.get_local_day('last_start', label.calendar.timezone) }} as last_day
        from (
            select min(predicted_at) as first_start, {{ labelclock.add_seconds('max(predicted_at)', labelclock.longest_lead(label)) }} as last_start
            from ({{ labelclock.stored_predictions(label, load, 'predicted_at <= ' ~ labelclock.time_literal(label.cutoff)) }}) as predictions
        ) as needed
        left join (
            select min(day_start) as covered_from, max(day_end) as covered_until
            from ({{ labelclock.select_deadlines(calendars) }}) as deadlines
            group by clock_key
        ) as covered on first_start >= covered_from and last_start < covered_until
        where first_start is not null
        group by first_start, last_start
        having count(covered_from) < {{ calendars.records | length }}
    {% endset %}
    {% do return(labelclock.fetch(query)) %}
{% endmacro %}
