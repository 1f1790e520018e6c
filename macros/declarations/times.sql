{#- Times and durations as users type them. In Jinja a time is UTC text with microseconds, which sorts as time does. -#}

{#- Returns none for anything else than a date or time in ISO order. -#}
{% macro parse_time(value, zone='UTC') %}
    {% set text = value | trim %}
    {% if not modules.re.match(labelclock.time_pattern(), text) %}
        {% do return(none) %}
    {% endif %}
    {% set parts = modules.re.match(
        '(....)-(..)-(..).?(..)?:?(..)?(?::(..))?(?:[.]([0-9]+))? ?(?:(Z|UTC)|([+-])(..):?(..)?)?', text).groups('') %}
    {% set fields = parts[:6] | map('int') | list + [(parts[6] ~ '000000')[:6] | int] %}
    {% set local = modules.datetime.datetime(*fields) %}

    {% if parts[7] or parts[8] %}
        {% set minutes = (parts[9] | int * 60 + parts[10] | int) * (-1 if parts[8] == '-' else 1) %}
    {% else %}
        {% set minutes = 0 if zone == 'UTC' else labelclock.get_local_offset(local, zone) %}
    {% endif %}
    {% do return(labelclock.time_text(local - modules.datetime.timedelta(minutes=minutes))) %}
{% endmacro %}


{#- In minutes. Where daylight saving repeats or skips `local`, the smaller offset gives the later instant; dbt v2's localize() raises there. -#}
{% macro get_local_offset(local, zone) %}
    {% set day = modules.datetime.timedelta(days=1) %}
    {% set candidates, valid = [labelclock.get_utc_offset(local - day, zone), labelclock.get_utc_offset(local + day, zone)], [] %}
    {% for minutes in candidates if labelclock.get_utc_offset(local - modules.datetime.timedelta(minutes=minutes), zone) == minutes %}
        {% do valid.append(minutes) %}
    {% endfor %}
    {% do return((valid or candidates) | min) %}
{% endmacro %}


{#- In minutes. pytz rounds offsets, and has transitions only for 32-bit times. dbt v2 is held to the same, since hashes cover the result. -#}
{% macro get_utc_offset(utc, zone) %}
    {% set text = labelclock.time_text(utc) %}
    {% set clamped = modules.datetime.datetime(1800, 1, 1) if text < '1901-12-13 20:45:52'
        else modules.datetime.datetime(2038, 1, 1) if text > '2038' else utc %}
    {% set seconds = modules.pytz.utc.localize(clamped).astimezone(modules.pytz.timezone(zone)).utcoffset().total_seconds() | int %}
    {% do return((seconds + 30) // 60) %}
{% endmacro %}


{#- dbt v2 formats %f with nine digits. -#}
{% macro time_text(moment) %}
    {% do return(moment.strftime('%Y-%m-%d %H:%M:%S.%f')[:26]) %}
{% endmacro %}


{#- Returns {seconds, months}, of which at most one is not 0, or none. -#}
{% macro parse_duration(value) %}
    {% set seconds = {'second': 1, 'minute': 60, 'hour': 3600, 'day': 86400, 'week': 604800} %}
    {% set months = {'month': 1, 'year': 12} %}
    {% set parts = modules.re.match('([0-9]{1,12}) *([a-z]+?)s?$', value | trim | lower) %}
    {% if not parts or (parts.group(2) not in seconds and parts.group(2) not in months) %}
        {% do return(none) %}
    {% endif %}
    {% set duration = {
        'seconds': parts.group(1) | int * seconds.get(parts.group(2), 0),
        'months': parts.group(1) | int * months.get(parts.group(2), 0),
    } %}
    {% do return(duration if duration.seconds <= 36525 * 86400 and duration.months <= 1200 else none) %}
{% endmacro %}


{#- Bounds on the seconds that a duration can last, whatever the month and the daylight saving. -#}
{% macro duration_bounds(duration) %}
    {% set years, months = duration.months // 12, duration.months % 12 %}
    {% set shift = 7200 if duration.months else 0 %}
    {% do return({
        'shortest': duration.seconds + (years * 365 + months * 28) * 86400 - shift,
        'longest': duration.seconds + (years * 366 + months * 31) * 86400 + shift,
    }) %}
{% endmacro %}


{% macro parse_days(values) %}
    {% set days = [] %}
    {% for value in values %}
        {% set seconds = (labelclock.parse_duration(value) or {}).get('seconds') %}
        {% do days.append(seconds // 86400 if seconds and seconds % 86400 == 0 else none) %}
    {% endfor %}
    {% do return(days if none not in days and days | length <= 20 else none) %}
{% endmacro %}


{% macro shift_time(text, seconds) %}
    {% do return(labelclock.time_text(modules.datetime.datetime.fromisoformat(text) + modules.datetime.timedelta(seconds=seconds))) %}
{% endmacro %}


{#- Declared {from, until} records, as sorted pairs of UTC times. -#}
{% macro parse_time_ranges(records, zone) %}
    {% set ranges = [] %}
    {% for record in records %}
        {% do ranges.append([labelclock.parse_time(record['from'], zone), labelclock.parse_time(record.until, zone)]) %}
        {% if ranges[-1][0] >= ranges[-1][1] %}
            {% do labelclock.refuse(record.title ~ ' has an `until` that is not after its `from`. Write the first instant after the range.') %}
        {% endif %}
    {% endfor %}
    {% do return(ranges | sort) %}
{% endmacro %}
