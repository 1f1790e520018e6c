{#- Validates the arguments of as_of_join, and resolves them to SQL and to column kinds. -#}

{% macro plan_as_of_join(left, right, arguments) %}
    {% do labelclock.validate_as_of_options(arguments) %}
    {% set keys = labelclock.get_name_pairs(arguments['keys'], 'keys') %}
    {% set columns = labelclock.get_name_pairs(arguments.columns, 'columns') %}
    {% set left_input = labelclock.inspect_as_of_input(left, 'left') %}
    {% set right_input = labelclock.inspect_as_of_input(right, 'right') %}

    {% set left_fields = labelclock.get_as_of_fields(left_input, keys | list, arguments, ['left_time']) %}
    {% set right_fields = labelclock.get_as_of_fields(
        right_input, keys.values() | list, arguments, ['right_time', 'known_at', 'valid_to']) %}
    {% set key_columns = [] %}
    {% for left_key, right_key in zip(left_fields.key_fields, right_fields.key_fields) %}
        {% do key_columns.append('asof_key_' ~ loop.index) %}
        {#- Two integers are equal exactly when their text is, and are cheaper to compare. -#}
        {% if left_key.kind == 'integer' and right_key.kind == 'integer' %}
            {% do left_key.update({'kind': 'native'}) %}
            {% do right_key.update({'kind': 'native'}) %}
        {% endif %}
    {% endfor %}

    {#- The right columns that are carried to the match, in the order in which they settle ties. -#}
    {% set payload, added_columns = {}, {} %}
    {% for name in labelclock.get_name_pairs(arguments.order_by or [], 'order_by').values() %}
        {% set sql = labelclock.resolve_as_of_name(right_input, name, 'order_by') %}
        {% do payload.update({'asof_tie_' ~ loop.index: sql}) %}
    {% endfor %}
    {% for name, column in columns.items() %}
        {% set value = 'asof_value_' ~ loop.index %}
        {% do payload.update({value: labelclock.resolve_as_of_name(right_input, column, 'columns')}) %}
        {% set quoted_name = labelclock.quote_added_name(name, left_input, right_input, added_columns) %}
        {% do added_columns.update({quoted_name: value}) %}
    {% endfor %}
    {% set deletion = labelclock.plan_as_of_deletion(right_input, arguments) %}
    {% if deletion.sql %}
        {% do payload.update({'asof_is_deleted': deletion.sql}) %}
    {% endif %}

    {% do return({
        'key_columns': key_columns or ['asof_key_1'],
        'added_columns': added_columns,
        'left': {
            'side': 'left', 'from_sql': left_input.from_sql, 'rows_sql': 'asof_left', 'payload': {},
            'key_fields': left_fields.key_fields, 'times': left_fields.times,
        },
        'right': {
            'side': 'right', 'rows_sql': deletion.from_sql, 'payload': payload,
            'key_fields': right_fields.key_fields, 'times': right_fields.times,
            'is_deleted': deletion.name, 'max_age': labelclock.parse_duration(arguments.max_age),
        },
    }) %}
{% endmacro %}


{% macro validate_as_of_options(arguments) %}
    {% if not arguments.columns %}
        {% do labelclock.refuse("as_of_join needs `columns`, the right columns to add, such as columns=['balance'].") %}
    {% elif arguments.max_age is not none and not labelclock.parse_duration(arguments.max_age) %}
        {% do labelclock.refuse('as_of_join cannot read `max_age=' ~ arguments.max_age
            ~ "`. Write a whole number and a unit, such as '30 days'.") %}
    {% elif arguments.strict is not boolean %}
        {% do labelclock.refuse('as_of_join cannot read `strict=' ~ arguments.strict ~ '`. Write true or false.') %}
    {% endif %}
    {% for parameter in ['left_time', 'right_time', 'known_at', 'valid_to', 'is_deleted'] %}
        {% set value = arguments[parameter] %}
        {% if (value is not string or not value) and (value is not none or parameter.endswith('_time')) %}
            {% do labelclock.refuse('as_of_join cannot read `' ~ parameter ~ '=' ~ value
                ~ '`. Write one column name in quotes.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#- Normalizes a name, a list of names or a mapping to a mapping. -#}
{% macro get_name_pairs(value, parameter) %}
    {% set names = [value] if value is string else value %}
    {% if names is none or names is not iterable or names | reject('string') | list
        or (value is mapping and value.values() | reject('string') | list) %}
        {% do labelclock.refuse('as_of_join needs `' ~ parameter
            ~ '` as a column name, a list of them, or a mapping of names to right columns.') %}
    {% endif %}
    {% set pairs = {} %}
    {% for name in names %}{% do pairs.update({name: value[name] if value is mapping else name}) %}{% endfor %}
    {% do return(pairs) %}
{% endmacro %}


{#- `column_names` is none where the input cannot be queried by itself: a CTE, an ephemeral model or a test fixture. -#}
{% macro inspect_as_of_input(relation, side) %}
    {% if not relation or (relation is not string and relation.identifier is not defined) %}
        {% do labelclock.refuse('as_of_join needs `' ~ side ~ '` as a ref, a source or the name of a CTE.') %}
    {% elif relation is string %}
        {% set batch = model.get('batch') if side == 'right' else none %}
        {% if batch and (batch.event_time_start | string) in relation %}
            {% set message = "as_of_join's `right` has dbt's batch filter, which cuts its history. "
                ~ "Pass the ref itself, or write ref('name').render() in that SQL." %}
            {#- dbt does not print a batch's compilation error. -#}
            {% do log('labelclock: ' ~ message, info=true) %}
            {% do labelclock.refuse(message) %}
        {% endif %}
        {% do return({'side': side, 'from_sql': relation, 'column_names': none}) %}
    {% endif %}
    {#- render() omits the event-time filter of a microbatch or of --sample, which would cut the right history. -#}
    {% set table = relation.render() %}
    {% set exists = not relation.is_cte and load_relation(relation) is not none %}
    {% do return({
        'side': side,
        'from_sql': relation | string if side == 'left' or invocation_args_dict.get('empty') else table,
        'table': table,
        'column_names': labelclock.column_names(table) | list if exists else none,
    }) %}
{% endmacro %}


{#- Returns `key_fields` and `times`, with each field as {name, sql, kind}. An unknown kind is none. -#}
{% macro get_as_of_fields(input, key_names, arguments, time_parameters) %}
    {% set key_fields, times, fields, expressions = [], {}, {}, {} %}
    {% for name in key_names %}
        {% set field = {'name': name, 'sql': labelclock.resolve_as_of_name(input, name, 'keys'), 'kind': none} %}
        {% do key_fields.append(field) %}
        {% do fields.update({'key_' ~ loop.index: field}) %}
    {% endfor %}
    {% for parameter in time_parameters if arguments[parameter] %}
        {% set name = arguments[parameter] %}
        {% set field = {'name': name, 'sql': labelclock.resolve_as_of_name(input, name, parameter), 'kind': none} %}
        {% do times.update({parameter: field}) %}
        {% do fields.update({parameter: field}) %}
    {% endfor %}

    {% if input.column_names is not none %}
        {% for alias, field in fields.items() %}{% do expressions.update({alias: field.sql}) %}{% endfor %}
        {% for alias, probed in labelclock.probe(input.table, expressions, 'as_of_join').items() %}
            {% if alias in times and probed.kind not in ['instant', 'timestamp', 'date', 'text'] %}
                {% do labelclock.refuse('as_of_join has `' ~ alias ~ '=' ~ fields[alias].name ~ '` of type '
                    ~ probed.type ~ ', which is not a time. For seconds since 1970, write to_timestamp('
                    ~ fields[alias].sql ~ '); divide milliseconds by 1000.0 first.') %}
            {% endif %}
            {% set has_nanoseconds = alias in times and modules.re.match('timestamp.*_ns', probed.type) %}
            {% do fields[alias].update({'kind': 'nanosecond' if has_nanoseconds else probed.kind}) %}
        {% endfor %}
    {% endif %}
    {% do return({'key_fields': key_fields, 'times': times}) %}
{% endmacro %}


{#- A name is a column, unless it is quoted, in parentheses, a function call or a cast. So `a-b` is no subtraction. -#}
{% macro resolve_as_of_name(input, name, parameter) %}
    {% set column = labelclock.find_column_name(input.column_names or [], name) %}
    {% if column %}
        {% do return(labelclock.identifier(column)) %}
    {% elif modules.re.search('^["`(]|\\w[(]|::', name) %}
        {% do return('(' ~ name ~ ('\n)' if '--' in name else ')')) %}
    {% elif input.column_names is not none %}
        {% do labelclock.refuse('as_of_join has `' ~ name ~ '` in `' ~ parameter ~ '`, but the ' ~ input.side
            ~ ' rows have no such column. Write one of: ' ~ input.column_names | join(', ')
            ~ '. Put a SQL expression in parentheses.') %}
    {% endif %}
    {% do return(labelclock.quote_column_name(name)) %}
{% endmacro %}


{#- An exact match wins over one in another letter case. -#}
{% macro find_column_name(column_names, name) %}
    {% set matches = [name] if name in column_names else [] %}
    {% for column in column_names if column | lower == name | lower %}{% do matches.append(column) %}{% endfor %}
    {% do return(matches[0] if matches else none) %}
{% endmacro %}


{#- A name that needs no quotes keeps the meaning that it has without them. -#}
{% macro quote_column_name(name) %}
    {% set is_identifier = modules.re.match('^[^\\W0-9]\\w*$', name) %}
    {% do return(labelclock.identifier(labelclock.fold_identifier(name) if is_identifier else name)) %}
{% endmacro %}


{% macro quote_added_name(name, left_input, right_input, added_columns) %}
    {% set is_quoted = modules.re.match('^(".+"|`.+`)$', name) %}
    {% set clash = labelclock.find_column_name(left_input.column_names or [], name[1:-1] if is_quoted else name) %}
    {% if is_quoted %}
        {% set quoted = name %}
    {% elif name in (right_input.column_names or []) %}
        {% set quoted = labelclock.identifier(name) %}
    {% else %}
        {% set quoted = labelclock.quote_column_name(name) %}
    {% endif %}

    {% if clash %}
        {% do labelclock.refuse('as_of_join would add `' ~ clash ~ '`, which the left rows have already. '
            ~ "Give it another name, as in columns={'" ~ clash ~ "_then': '" ~ clash ~ "'}.") %}
    {% elif labelclock.find_column_name(added_columns | list, quoted) %}
        {% do labelclock.refuse('as_of_join would add `' ~ name ~ '` twice. Give each of `columns` its own name.') %}
    {% endif %}
    {% do return(quoted) %}
{% endmacro %}


{#- A snapshot with `hard_deletes: new_record` marks a deletion by an open row in which dbt_is_deleted is 'True'. -#}
{% macro plan_as_of_deletion(input, arguments) %}
    {% set is_optional = arguments.valid_to and not arguments.is_deleted and input.column_names is none %}
    {% set has_default = arguments.valid_to and 'dbt_is_deleted' in (input.column_names or []) | map('lower') | list %}
    {% set name = arguments.is_deleted or ('dbt_is_deleted' if is_optional or has_default else none) %}
    {% set from_sql -%}
        (select *{{ ', 1 as asof_one' if is_optional }} from {{ input.from_sql }}) as right_rows
        {%- if is_optional %}
        {#- Keeps the input's dbt_is_deleted if it has one, and adds that column if not. #}
        natural left join (select 1 as asof_one, 'False' as dbt_is_deleted) as snapshot_defaults
        {%- endif %}
    {%- endset %}
    {% do return({
        'name': name,
        'sql': labelclock.resolve_as_of_name(input, name, 'is_deleted') if name else none,
        'from_sql': from_sql,
    }) %}
{% endmacro %}
