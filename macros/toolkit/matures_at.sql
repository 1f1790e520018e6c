{#- When a prediction made at `time`, a SQL expression that gives a timestamp in UTC, matures under a declared label. -#}

{% macro matures_at(label_name, time) -%}
    {%- do labelclock.require_engine() -%}
    {%- set label = labelclock.pick(labelclock.declarations(while_parsing=true).labels, label_name, 'matures_at') -%}
    {%- set clock, utc = label.clocks[0], labelclock.any_time_to_utc(time) -%}

    {%- if label.clock_slice or label.given or labelclock.sources_of(label, ['starts', 'touch']) -%}
        {%- do labelclock.refuse('matures_at cannot tell from a time alone when label `' ~ label_name ~ '` matures, since that depends '
            ~ 'on a slice, an event or an earlier step. Read the column matures_at of `labels`.') -%}
    {%- elif not label.calendar -%}
        {{ labelclock.add_duration(labelclock.add_duration(utc, clock.horizon[0], label.timezone), clock.grace[0], label.timezone) }}
    {%- else -%}
        {%- set load = labelclock.get_run_context().load -%}
        {%- set bound = labelclock.bind_labels([label], [load.cutoff], load) -%}
        {%- do labelclock.assert_calendars_cover(labelclock.create_config(bound, load)) -%}
        (
            select max(labelclock_matures_at)
            from (
                select {{ labelclock.get_local_day('day_start', label.calendar.timezone) }} as labelclock_day, matures_at as labelclock_matures_at
                from ({{ labelclock.select_deadlines(labelclock.create_calendar_config(bound)) }}) as deadlines
            ) as labelclock_deadlines
            where labelclock_day = {{ labelclock.get_local_day(utc, label.calendar.timezone) }}
        )
    {%- endif -%}
{%- endmacro %}


{#- The expression's type is not known here, so the engine picks the branch. -#}
{% macro any_time_to_utc(time) -%}
    {%- set instant = labelclock.column_type('instant') -%}
    case
        when lower({{ labelclock.type_name(time) }}) = '{{ instant }}'
            or (lower({{ labelclock.type_name(time) }}) not like 'timestamp%' and {{ labelclock.matches(labelclock.as_text(time), '[ T][0-9:.]+ ?[Z+-]') }})
            then {{ labelclock.instant_to_utc('cast(' ~ time ~ ' as ' ~ instant ~ ')') }}
        else cast({{ time }} as {{ labelclock.column_type('timestamp') }})
    end
{%- endmacro %}
