{#- Errors, queries and relation names. Every layer uses these. -#}


{% macro refuse(message) %}
    {% do exceptions.raise_compiler_error('labelclock: ' ~ message) %}
{% endmacro %}


{#- What `work(*varargs)` returns, worked out once in an invocation. `graph` is the one object that all nodes share. -#}
{% macro once(name, work) %}
    {% set known = graph.setdefault('labelclock ' ~ invocation_id, {}) if execute else {} %}
    {% do known.update({name: work(*varargs)}) if name not in known %}
    {% do return(known[name]) %}
{% endmacro %}


{% macro fetch(query) %}
    {% set rows = [] %}
    {% for row in run_query(query) %}{% do rows.append(dict(row.items())) %}{% endfor %}
    {% do return(rows) %}
{% endmacro %}


{% macro beside(relation, suffix) %}{% do return(relation.incorporate(path={'identifier': relation.identifier ~ suffix})) %}{% endmacro %}


{% macro column_names(relation) %}
    {% do return(run_query('select * from ' ~ relation ~ ' where false').column_names) %}
{% endmacro %}


{#- adapter.quote() leaves a quote inside the name as it is. -#}
{% macro identifier(name) %}{{ adapter.quote(name.replace(adapter.quote('')[0], adapter.quote(''))) }}{% endmacro %}
