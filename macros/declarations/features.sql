{#- The models that are built only where a declaration asks for them. -#}

{#- {model: the label key or the var that asks for it}. -#}
{% macro get_optional_models() %}
    {% do return({
        'censoring_weights': 'censoring_weights', 'censoring_summary': 'censoring_weights',
        'stream_log': 'stream', 'delayed_feedback_stream': 'stream', 'multi_task_set': 'task',
        'position_propensities': 'position_bias', 'click_weights': 'position_bias',
        'rewards': 'rewards', 'policy_value': 'policies', 'proxy_audit': 'proxy_for',
    }) %}
{% endmacro %}


{% macro is_lookback_declared() %}
    {% for kind in ['predictions', 'scores', 'outcomes'] %}
        {% for source in labelclock.declared_var(kind).values() if source is mapping and source.get('lookback') %}
            {% do return(true) %}
        {% endfor %}
    {% endfor %}
    {% do return(var('labelclock_development', false)) %}
{% endmacro %}


{#- For `enabled`, so it runs while dbt parses, and reads the vars unchecked. -#}
{% macro is_model_declared(name) %}
    {% set key = labelclock.get_optional_models()[name] %}
    {% if var('labelclock_development', false) %}
        {% do return(true) %}
    {% elif key in labelclock.var_names() %}
        {% do return(labelclock.declared_var(key) != {}) %}
    {% endif %}
    {% for label in labelclock.declared_var('labels').values() if label is mapping and label.get(key) not in [none, false] %}
        {% do return(true) %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}
