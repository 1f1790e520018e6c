{#- Checks one declaration against the list of keys, and returns it with every key present and normalised. -#}

{% macro check_keys(title, declared, keys) %}
    {% if declared is not mapping %}
        {% do labelclock.refuse(title ~ ' must be a mapping of keys to values. Its keys are: ' ~ keys | join(', ') ~ '.') %}
    {% endif %}
    {% for key in declared if key not in keys %}
        {% do labelclock.refuse(title ~ ' has the unknown key `' ~ key ~ '`. Its keys are: ' ~ keys | sort | join(', ') ~ '.') %}
    {% endfor %}

    {% set checked = {'title': title} %}
    {% for key, spec in keys.items() %}
        {% if declared.get(key) is not none %}
            {% do checked.update({key: labelclock.read_value(title, key, declared[key], spec)}) %}
        {% elif spec.get('required') %}
            {% do labelclock.refuse(title ~ ' lacks `' ~ key ~ '`, which has no default because a guess could give wrong labels. '
                ~ labelclock.what_to_write(key, spec)) %}
        {% else %}
            {% do checked.update({key: spec.get('default')}) %}
        {% endif %}
    {% endfor %}

    {% if 'model' in keys and (checked.model is none) == (checked.source is none) %}
        {% do labelclock.refuse(title ~ ' needs exactly one of `model` and `source`. Write `model: '
            ~ keys.model.example ~ '` or `source: ' ~ keys.source.example ~ '`.') %}
    {% endif %}
    {% do return(checked) %}
{% endmacro %}


{% macro what_to_write(key, spec) %}
    {% set options = spec.get('options', []) | join(', ') %}
    {% set wanted = {
        'model': 'the name of a model or seed, or [package, name]',
        'source': 'a source and its table',
        'name': 'a declared name',
        'names': 'a declared name, or a list of up to 10',
        'text': 'text',
        'version': 'a model version, in quotes if it looks like a number',
        'versions': 'a list of model versions, in quotes if they look like numbers',
        'days': 'a list of up to 20 durations in whole days or weeks',
        'number': 'a number with at most nine decimal places',
        'flags': 'true or false, or a list with one of them for each leg',
        'years': 'the first and the last year, from 1900 to 2200',
        'record': 'a mapping',
        'option': 'true, false or a mapping',
        'cap': 'a number of 1 or more',
        'records': 'a list of up to 100 mappings',
        'holidays': 'a list of dates, a table as {model: my_holidays, at: day}, or one of '
            ~ (labelclock.holiday_countries() | join(', ') if spec.kind == 'holidays'),
        'clock': 'a whole number and a unit (seconds, minutes, hours, days, business days, weeks, months, years), at most 100 years; '
            ~ 'a list of up to 10 legs; or a choice by row as {by: my_slice, when: {long: 90 days}, else: 45 days}',
        'expression': 'a column name or a SQL expression, without Jinja',
        'expressions': 'a column name or SQL expression, or a list of them',
        'slices': 'a list of columns or of {name: expression}, with distinct names of at most 50 bytes',
        'zone': 'an IANA time zone',
        'count': 'a whole number from 1 to 1000000',
        'share': 'a share from 0 to 1',
        'boolean': 'true or false',
        'choice': 'one of: ' ~ options,
        'choices': 'a list out of: ' ~ options,
        'types': 'a list of outcome types, with quotes around words that YAML reads as booleans',
        'time': 'a date or time in ISO order, from the year 1900',
        'duration': 'a whole number and a unit (seconds, minutes, hours, days, weeks, months, years), at most 100 years',
        'watch': options ~ ' or a heartbeat table',
    }[spec.kind] %}
    {% do return('Write ' ~ wanted ~ (', such as `' ~ key ~ ': ' ~ spec.example ~ '`.' if 'example' in spec else '.')) %}
{% endmacro %}


{% macro read_value(title, key, value, spec) %}
    {% set kind = spec.kind %}
    {% set items = value if value is sequence and value is not string and value is not mapping else [value] %}
    {% set texts = items | select('string') | map('trim') | select | list %}
    {% set is_text = value is string and texts | length == 1 %}

    {% if kind in ['name', 'text'] and is_text %}
        {% do return(value) %}
    {% elif kind == 'names' and texts and texts | length == items | length and items | length <= 10 %}
        {% do return(items | unique(case_sensitive=true) | list) %}
    {% elif kind == 'model' and is_text %}
        {% do return([project_name, texts[0]]) %}
    {% elif kind in ['model', 'source'] and items | length == 2 and texts | length == 2 %}
        {% do return(texts) %}
    {% elif kind == 'expression' and labelclock.read_expression(value) %}
        {% do return(labelclock.read_expression(value)) %}
    {% elif kind == 'expressions' %}
        {% set expressions = [] %}
        {% for item in items %}{% do expressions.append(labelclock.read_expression(item)) %}{% endfor %}
        {% if none not in expressions %}{% do return(expressions) %}{% endif %}
    {% elif kind == 'slices' and labelclock.read_slices(items) is not none %}
        {% do return(labelclock.read_slices(items)) %}
    {% elif kind == 'zone' and is_text and value == try_or_compiler_error(
        'labelclock: ' ~ labelclock.describe_invalid_value(title, key, value, spec), modules.pytz.timezone, value) | string %}
        {% do return('UTC' if value == 'Etc/UTC' else value) %}
    {% elif kind == 'count' and value is integer and value >= 1 and value <= 1000000 %}
        {% do return(value) %}
    {% elif kind == 'share' and value is number and value is not boolean and value >= 0 and value <= 1 %}
        {% do return(value | float) %}
    {% elif kind == 'cap' and value is number and value is not boolean and value >= 1 and value <= 1e15 %}
        {% do return(value) %}
    {% elif kind == 'option' and value is boolean %}
        {% do return(labelclock.read_value(title, key, {}, spec) if value else none) %}
    {% elif kind == 'boolean' and value is boolean %}
        {% do return(value) %}
    {% elif kind in ['choice', 'watch'] and is_text and value in spec.options %}
        {% do return(value) %}
    {% elif 'keys' in spec and (value is mapping or kind == 'records') and items | length <= 100 %}
        {% do return(labelclock.read_records('`' ~ key ~ '` of ' ~ title, items, spec)) %}
    {% elif kind == 'choices' and items | reject('in', spec.options) | list == [] %}
        {% do return(items | list) %}
    {% elif kind == 'version' and (is_text or value is integer) %}
        {% do return(value | trim) %}
    {% elif kind == 'days' and labelclock.parse_days(items) %}
        {% do return(labelclock.parse_days(items)) %}
    {% elif kind in ['types', 'versions'] and texts | length + items | select('integer') | list | length == items | length %}
        {% do return(labelclock.sort_texts(items | map('trim') | unique(case_sensitive=kind == 'versions'))) %}
    {% elif kind == 'time' and labelclock.parse_time(value) %}
        {% do return(value) %}
    {% elif kind == 'duration' and labelclock.parse_duration(value) %}
        {% do return(labelclock.parse_duration(value)) %}
    {% elif kind == 'clock' and labelclock.parse_clock(value) %}
        {% do return(labelclock.parse_clock(value)) %}
    {% elif kind == 'flags' and items and items | reject('boolean') | list == [] %}
        {% do return(items) %}
    {% elif kind == 'number' and value is number and value is not boolean and value | abs < 1e15 and ('%.9f' % (value | float)) | float == value %}
        {% do return('%.9f' % (value | float)) %}
    {% elif kind in ['holidays', 'years'] and labelclock.read_calendar_value(kind, value) is not none %}
        {% do return(labelclock.read_calendar_value(kind, value)) %}
    {% elif key == 'strategy' and value == 'principal_stratum' %}
        {% do labelclock.refuse(title ~ ' has `strategy: principal_stratum`, which cannot be read off a row: it depends on what would '
            ~ 'have happened under the other action. Write `strategy: exclude`, or declare a stratum that is known at prediction time '
            ~ 'as `eligible` or a slice.') %}
    {% endif %}

    {% do labelclock.refuse(labelclock.describe_invalid_value(title, key, value, spec)) %}
{% endmacro %}


{% macro describe_invalid_value(title, key, value, spec) %}
    {% do return(title ~ ' cannot have `' ~ key ~ ': ' ~ value ~ '`. ' ~ labelclock.what_to_write(key, spec)) %}
{% endmacro %}


{% macro read_records(title, items, spec) %}
    {% set records = [] %}
    {% for item in items %}
        {% do records.append(labelclock.check_keys(title, item, labelclock.declaration_keys()[spec['keys']])) %}
    {% endfor %}
    {% do return(records if spec.kind == 'records' else records[0]) %}
{% endmacro %}


{#- dbt does not render Jinja inside a nested var, so it would reach the database as it is. -#}
{% macro read_expression(value) %}
    {% if value is number or value is boolean %}
        {% do return(labelclock.to_json(value)) %}
    {% endif %}
    {% set is_sql = value is string and value | trim and '{{' not in modules.re.sub("'[^']*'", '', value) %}
    {% do return(value | trim if is_sql else none) %}
{% endmacro %}


{#- Returns {stored column name: expression}, or none if the slices cannot be read. -#}
{% macro read_slices(items) %}
    {% set slices = {} %}
    {% for item in items %}
        {% for name, expression in (item.items() if item is mapping else [(item, item)]) %}
            {% set column = labelclock.slice_column(name) %}
            {% if column in slices or labelclock.count_bytes(column) > 56 or not labelclock.read_expression(expression) %}
                {% do return(none) %}
            {% endif %}
            {% do slices.update({column: labelclock.read_expression(expression)}) %}
        {% endfor %}
    {% endfor %}
    {% do return(slices) %}
{% endmacro %}


{% macro slice_column(name) %}{% do return(labelclock.name_column('slice_', name)) %}{% endmacro %}
