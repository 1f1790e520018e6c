{#- A var that is misspelt or out of scope would be ignored, and a lost cutoff lets later outcomes in. -#}

{% macro check_var_names() %}
    {% set known = labelclock.var_names() %}
    {#- The prefix with any ending, or a typo in the prefix before a known ending. -#}
    {% set pattern = '(?i)(labelclock.*|[labecok_-]{9,12}_(' ~ known | join('|') ~ '))$' %}
    {#- dbt v2 shows a package only the vars of the command line. -#}
    {% set project_vars = adapter.config.vars.to_dict() if adapter.config is defined else {} %}

    {% for name, value in (invocation_args_dict.get('vars') or {}).items() | list + project_vars.items() | list if name is string %}
        {% if value is mapping and name in [project_name, 'labelclock'] %}
            {% for nested_name in value | select('string') if name == 'labelclock' or modules.re.match(pattern, nested_name) %}
                {% do labelclock.refuse('the var `' ~ nested_name ~ '` is nested under `' ~ name ~ '`, where not every model sees it. Write it as '
                    ~ '`labelclock_' ~ nested_name.removeprefix('labelclock_') ~ '`, directly under `vars`.') %}
            {% endfor %}
        {% elif modules.re.match(pattern, name) and name.removeprefix('labelclock_') not in known %}
            {% do labelclock.refuse('there is no var `' ~ name ~ '`. Write `labelclock_` and one of: ' ~ known | reject('in', ['demo', 'development']) | join(', ') ~ '.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}
