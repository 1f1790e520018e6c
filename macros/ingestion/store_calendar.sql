{#- A calendar's days are stored whenever they change, so that a past load is read with the holidays that it had. -#}

{% macro open_calendar(calendar) %}
    {% if calendar.holidays is string %}
        {% set days = [] %}
        {% for line in labelclock['holidays_' ~ calendar.holidays]().strip().splitlines() %}
            {% for day in line.split()[1:] %}{% do days.append(line.split()[0] ~ '-' ~ day) %}{% endfor %}
        {% endfor %}
    {% else %}
        {% set days = labelclock.read_holidays(calendar) if calendar.holidays is mapping else calendar.holidays %}
    {% endif %}
    {% do return(dict(calendar, days=days, years=calendar.years or ([days[0][:4] | int, days[-1][:4] | int] if days else [1970, 2100]))) %}
{% endmacro %}


{% macro read_holidays(calendar) %}
    {% set column = labelclock.open_times(calendar.holidays) %}
    {% set query %}
        select distinct {{ labelclock.as_text('raw_at') }} as raw_day, {{ labelclock.read_time('raw_at', column.kind) }} as holiday
        from (select {{ column.sql }} as raw_at from {{ column.table }}) as raw
        where {{ labelclock.is_given('raw_at', column.kind) }}
        limit 20001
    {% endset %}
    {% set days = [] %}
    {% for raw_day, holiday in run_query(query) %}
        {% set text = labelclock.time_text(holiday) if holiday else '' %}
        {% if not text.endswith('00:00:00.000000') or text > '2201' or loop.length > 20000 %}
            {% do labelclock.refuse(calendar.title ~ ' cannot read the holiday `' ~ raw_day ~ '`. Its table may hold up to 20,000 dates '
                ~ 'such as 2025-12-25, before the year 2201 and with no time of day.') %}
        {% endif %}
        {% do days.append(text[:10]) %}
    {% endfor %}
    {% if not days %}
        {% do labelclock.refuse(calendar.title ~ ' found no holiday in its table. Fill it, or write `holidays: []`.') %}
    {% endif %}
    {% do return(days | unique | sort) %}
{% endmacro %}


{% macro store_calendar(calendar_days, calendar, load) %}
    {% set content_hash = local_md5(labelclock.to_json([calendar.days, calendar.years])) %}
    {% set first_day = modules.datetime.date(calendar.years[0], 1, 1) %}
    {% set weekend, holidays = [], [] %}
    {% for day in calendar.weekend %}{% do weekend.append(labelclock.declaration_keys().calendar.weekend.options.index(day)) %}{% endfor %}
    {% for day in calendar.days %}{% do holidays.append((modules.datetime.date.fromisoformat(day) - first_day).days) %}{% endfor %}

    {% set query %}
        with numbers as (
            select number as day_number from ({{ labelclock.numbers(50, 3) }}) as numbers
        ),

        days as (
            select
                {{ labelclock.time_literal(first_day) }} + day_number * interval '1' day as local_day,
                mod(day_number + {{ first_day.weekday() }}, 7) not in ({{ (weekend or [7]) | join(', ') }})
                    and day_number not in ({{ (holidays or [-1]) | join(', ') }}) as is_business_day
            from numbers
            where day_number <= {{ (modules.datetime.date(calendar.years[1], 12, 31) - first_day).days }}
        )

        select
            '{{ calendar.key }}' as calendar_key,
            local_day,
            is_business_day,
            count(case when is_business_day then 1 end) over (order by local_day) as business_days_so_far,
            min(case when is_business_day then local_day end) over (order by local_day desc) as next_business_day,
            '{{ content_hash }}' as content_hash,
            {{ load.load_id }} as load_id,
            {{ labelclock.time_literal(load.loaded_at) }} as stored_at
        from days
    {% endset %}
    {% if labelclock.stored_calendar(calendar_days, calendar, load).get('content_hash') != content_hash %}
        {% do labelclock.append_rows(calendar_days, labelclock.ledger_columns().calendar_days, query) %}
        {% do labelclock.after_append(calendar_days) %}
    {% endif %}
{% endmacro %}
