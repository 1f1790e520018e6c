{#- A horizon or grace as users type it. Each becomes {by, when, else}, whose branches are lists of legs. -#}

{% macro parse_clock(value) %}
    {% if value is not mapping %}
        {% set legs = labelclock.parse_legs(value) %}
        {% do return(legs and {'by': none, 'when': {}, 'else': legs}) %}
    {% elif value | map('string') | sort != ['by', 'else', 'when'] or value.by is not string or value.when is not mapping
        or not value.when or value.when | length > 20 %}
        {% do return(none) %}
    {% endif %}

    {% set clock = {'by': labelclock.slice_column(value.by), 'when': {}, 'else': labelclock.parse_legs(value['else'])} %}
    {% for word, legs in value.when.items() %}
        {% do clock.when.update({word | trim | lower: labelclock.parse_legs(legs)}) %}
    {% endfor %}
    {% do return(clock if clock['else'] and none not in clock.when.values() else none) %}
{% endmacro %}


{#- A leg is a duration, or {business_days} beside zero seconds and months. -#}
{% macro parse_legs(value) %}
    {% set legs = [] %}
    {% for text in (value if value is sequence and value is not string and value is not mapping else [value]) %}
        {% set business = modules.re.match('([1-9][0-9]{0,3}) *(business|working) days?$', text | trim | lower) %}
        {% do legs.append({'seconds': 0, 'months': 0, 'business_days': business.group(1) | int} if business else labelclock.parse_duration(text)) %}
    {% endfor %}
    {% do return(legs if legs and legs | length <= 10 and none not in legs else none) %}
{% endmacro %}


{#- The clocks that a label's rows choose from. The last, whose `when` is none, takes all other rows. -#}
{% macro define_clocks(declared) %}
    {% set horizon, grace, clocks = declared.horizon, declared.grace, [] %}
    {% for word in dict(horizon.when, **grace.when) | sort + [none] %}
        {% set legs = [] %}
        {% for leg in horizon.when.get(word, horizon['else']) %}
            {% do legs.append(dict(leg, rolls=true) if declared.roll[loop.index0 % declared.roll | length] else leg) %}
        {% endfor %}
        {% do clocks.append({'when': word, 'horizon': legs, 'grace': grace.when.get(word, grace['else'])}) %}
    {% endfor %}
    {% do return(clocks) %}
{% endmacro %}


{#- Under a calendar, a `gap` of whole days opens the window at a local midnight. A shorter unit is elapsed time. -#}
{% macro does_gap_count_days(label) %}
    {% do return(true if label.calendar and label.gap.seconds + label.gap.months > 0 and label.gap.seconds is divisibleby 86400 else false) %}
{% endmacro %}


{#- Bounds on the seconds that a label's `part` (horizon or grace) can last. The longest is loose under a calendar. -#}
{% macro clock_bounds(label, part) %}
    {% set totals = [] %}
    {% for clock in label.clocks %}
        {% set legs = [] %}
        {% for leg in clock[part] %}
            {% set bounds, days = labelclock.duration_bounds(leg), leg.get('business_days', 0) %}
            {% set days_off = (days * 7 / (7 - label.calendar.weekend | length) * 1.1 - days + 14) | int if days or leg.get('rolls') else 0 %}
            {% do legs.append({'shortest': bounds.shortest + days * 86400, 'longest': bounds.longest + (days + days_off) * 86400}) %}
        {% endfor %}
        {% do totals.append({'shortest': legs | map(attribute='shortest') | sum, 'longest': legs | map(attribute='longest') | sum}) %}
    {% endfor %}
    {% do return({
        'shortest': totals | map(attribute='shortest') | min - (7200 if label.calendar else 0),
        'longest': totals | map(attribute='longest') | max + (93600 if label.calendar else 0),
    }) %}
{% endmacro %}


{% macro read_calendar_value(kind, value) %}
    {% set is_list = value is sequence and value is not string %}
    {% if kind == 'years' %}
        {% do return(value if is_list and value | length == 2 and value | select('integer') | list | length == 2
            and 1900 <= value[0] and value[0] <= value[1] and value[1] <= 2200 else none) %}
    {% elif not is_list %}
        {% set code = 'GB' if value | upper == 'UK' else value | upper %}
        {% do return(code if code in labelclock.holiday_countries() else none) %}
    {% endif %}
    {% for day in value if day | trim | length != 10 or not labelclock.parse_time(day) or day | trim > '2200-12-31' %}
        {% do return(none) %}
    {% endfor %}
    {% do return(value | map('trim') | unique | sort) %}
{% endmacro %}


{#- `key` names the calendar's rows in `calendar_days`. -#}
{% macro define_calendar(name, declared) %}
    {% set checked = labelclock.check_keys('calendar `' ~ name ~ '`', declared, labelclock.declaration_keys().calendar) %}
    {% set weekend, holidays = checked.weekend | unique | sort, checked.holidays %}
    {% if weekend | length == 7 %}
        {% do labelclock.refuse(checked.title ~ ' has no business day. Take a day out of its `weekend`.') %}
    {% elif holidays is string and checked.years %}
        {% do labelclock.refuse(checked.title ~ ' has `years`, but the holidays of a country bring their own range. Remove the key.') %}
    {% endif %}
    {% set source = [holidays.model, holidays.source, holidays.at] if holidays is mapping else holidays %}
    {% do return(dict(checked, name=name, weekend=weekend, key=local_md5(labelclock.to_json([weekend, source, checked.years]))[:12],
        meaning=local_md5(labelclock.to_json([weekend, source, checked.timezone]))[:12])) %}
{% endmacro %}


{#- A bound on the seconds from a prediction to the start of its clock. -#}
{% macro longest_lead(label) %}
    {% set leads = [labelclock.longest_lead(label.given) + labelclock.clock_bounds(label.given, 'horizon').longest if label.given else 0] %}
    {% for source in labelclock.sources_of(label, ['starts', 'touch']) %}
        {% do leads.append(labelclock.duration_bounds(source.longest_wait).longest) %}
    {% endfor %}
    {% do return(leads | sum) %}
{% endmacro %}


{#- A bound on the seconds from a prediction to its maturity, which also waits for the grace of each earlier step. -#}
{% macro get_longest_maturity(label) %}
    {% set seconds = labelclock.longest_lead(label) + labelclock.clock_bounds(label, 'horizon').longest + labelclock.clock_bounds(label, 'grace').longest %}
    {% do return([seconds, labelclock.get_longest_maturity(label.given) if label.given else 0] | max) %}
{% endmacro %}
