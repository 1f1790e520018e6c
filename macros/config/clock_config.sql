{#- The clocks that a slice chooses between, and the clocks that count local days. -#}

{#- Names a clock's rows in `deadlines`. A clock of elapsed time has none. -#}
{% macro get_clock_key(label, clock) %}
    {% do return(local_md5(labelclock.to_json([
        label.calendar.key, label.calendar.timezone, label.calendar_stored_at, clock.horizon, clock.grace,
    ]))[:12] if label.calendar else none) %}
{% endmacro %}


{#- One row for each step and each lower-case slice value that has a clock of its own. -#}
{% macro select_clock_choices(config) -%}
    {%- set records = {} -%}
    {%- for step in config.steps -%}
        {%- for clock in step.label.clocks[:-1] -%}
            {%- for value in labelclock.list_spellings(clock.when) -%}
                {%- do records.setdefault(step.config_index ~ ' ' ~ value, {
                    'config_index': step.config_index, 'slice_value': value,
                    'clock_key': labelclock.get_clock_key(step.label, clock),
                    'horizon_seconds': clock.horizon[0].seconds, 'horizon_months': clock.horizon[0].months,
                    'grace_seconds': clock.grace[0].seconds, 'grace_months': clock.grace[0].months,
                }) -%}
            {%- endfor -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ labelclock.select_config(records.values() | list, {
        'config_index': 'int', 'slice_value': 'text', 'clock_key': 'text',
        'horizon_seconds': 'bigint', 'horizon_months': 'int', 'grace_seconds': 'bigint', 'grace_months': 'int',
    }) }}
{%- endmacro %}


{#- One record for each calendar clock of bound `labels`. Shorter lists of legs are padded with legs of no length. -#}
{% macro create_calendar_config(labels) %}
    {% set clocks = {} %}
    {% for label in labels if label.calendar %}
        {% for clock in label.clocks %}
            {% set key = labelclock.get_clock_key(label, clock) %}
            {% do clocks.update({key: dict(clock,
                clock_key=key, calendar_key=label.calendar.key, stored_at=label.calendar_stored_at, timezone=label.calendar.timezone,
            )}) %}
        {% endfor %}
    {% endfor %}

    {% set records, legs = clocks.values() | list, [] %}
    {% set types = {'clock_key': 'text', 'calendar_key': 'text', 'stored_at': 'timestamp', 'timezone': 'text'} %}
    {% for part in (['horizon', 'grace'] if records else []) %}
        {% for index in range(records | map(attribute=part) | map('length') | max) %}
            {% set name = part ~ '_' ~ index %}
            {% do legs.append({'name': name, 'part': part}) %}
            {% do types.update({
                name ~ '_seconds': 'bigint', name ~ '_months': 'int', name ~ '_business_days': 'int', name ~ '_rolls': 'boolean',
            }) %}
            {% for record in records %}
                {% set leg = (record[part][index:] + [{}])[0] %}
                {% for field, default in {'seconds': 0, 'months': 0, 'business_days': 0, 'rolls': false}.items() %}
                    {% do record.update({name ~ '_' ~ field: leg.get(field, default)}) %}
                {% endfor %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return({'records': records, 'types': types, 'legs': legs, 'zones': records | map(attribute='timezone') | unique | list}) %}
{% endmacro %}
