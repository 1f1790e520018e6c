{#- dbt prints only how many rows a test returned, and the first few say what is wrong. -#}

{#- Surrounds a guard's query, and keeps its text for the hook: dbt v2 gives a hook no compiled code. -#}
{% macro register_guard() -%}
    {%- set query = caller() -%}
    {%- do labelclock.get_guard_queries().update({model.unique_id: query}) if execute -%}
    {{ query }}
{%- endmacro %}


{% macro get_guard_queries() %}{% do return(graph.setdefault('labelclock guards ' ~ invocation_id, {})) %}{% endmacro %}


{#- The package's on-run-end hook. -#}
{% macro print_failures(results) %}
    {% for result in (results if execute else []) if result.status in ['fail', 'warn'] and result.node.unique_id in labelclock.get_guard_queries() %}
        {% do labelclock.steer_planner() %}
        {% for row in labelclock.fetch('select * from (\n' ~ labelclock.get_guard_queries()[result.node.unique_id] ~ '\n) as failures limit 10') %}
            {% do log('labelclock: ' ~ row.values() | reject('none') | join(': '), info=true) %}
        {% endfor %}
    {% endfor %}
    {% do return('') %}
{% endmacro %}
