{#-
    Configures a model with a hash of the named vars, so that `state:modified` selects it when one changes. dbt compares the
    text of a config() call that stands in the model itself, and the values of one that a macro makes. So a model that calls
    this must have no config() of its own.
-#}
{% macro configure_with_vars(names, settings) %}
    {% set values = [] %}
    {% for name in names %}{% do values.append(var('labelclock_' ~ name, none)) %}{% endfor %}
    {% do config(dict(settings, meta=dict(settings.get('meta', {}), declarations_hash=local_md5(values | string)))) %}
    {% do return('') %}
{% endmacro %}


{% macro list_source_vars() %}{% do return(['predictions', 'scores', 'outcomes', 'calendars']) %}{% endmacro %}


{% macro list_label_vars() %}{% do return(['labels', 'guardrails', 'rewards', 'policies']) %}{% endmacro %}
