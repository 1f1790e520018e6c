{#- Whose ledgers these are. One target writes them, and others may read them by `labelclock_ledgers` or by --defer. -#}

{% macro declared_location(relation) %}
    {% set declared = var('labelclock_ledgers', none) %}
    {% if not declared %}
        {% do return(relation) %}
    {% endif %}
    {% set location = labelclock.check_keys('the var `labelclock_ledgers`', declared, labelclock.declaration_keys().location) %}
    {% do return(api.Relation.create(location.database or relation.database, location.schema, relation.identifier, type='table')) %}
{% endmacro %}


{#- Where this target keeps a ledger. Not by ref(), which would be a cycle and could defer to production. -#}
{% macro own_ledger(name) %}
    {#- dbt v2 has a parse pass in which `execute` is true and the graph is empty. -#}
    {% set node = graph.nodes['model.labelclock.labelclock__' ~ name] if graph.nodes
        else {'database': target.database, 'schema': target.schema, 'alias': name} %}
    {% do return(api.Relation.create(node.database, node.schema, node.alias, type='table')) %}
{% endmacro %}


{% macro locate_ledger(name, loads) %}
    {% set loads, own = labelclock.declared_location(loads), labelclock.own_ledger(name) %}
    {% do return(own.incorporate(path={'database': loads.database, 'schema': loads.schema}) if labelclock.is_borrowed(loads) else own) %}
{% endmacro %}


{% macro is_borrowed(loads) %}{% do return(loads.render() | lower != labelclock.own_ledger('loads').render() | lower) %}{% endmacro %}


{% macro reads_only() %}{% do return(labelclock.is_borrowed(labelclock.declared_location(labelclock.own_ledger('loads')))) %}{% endmacro %}


{% macro this_writer() %}{% do return([project_name, target.name, target.schema]) %}{% endmacro %}


{#- Returns the last load, if this target may write to its ledgers. -#}
{% macro require_own_ledgers(loads) %}
    {% if labelclock.reads_only() %}
        {% do labelclock.refuse('this target only reads the ledgers that `labelclock_ledgers` names. Run this with the target that loads them.') %}
    {% endif %}
    {% set last = labelclock.read_load(loads) %}
    {% set takes_over = var('labelclock_take_over', false) is true %}
    {% if takes_over and not last.load_id and not labelclock.is_trial_run() %}
        {% do labelclock.refuse('`labelclock_take_over` is set, but ' ~ loads ~ ' holds no load. Copy the rows of all ledgers there first, '
            ~ 'or drop the var to start without their history and erasures.') %}
    {% elif last.load_id and last.writer != labelclock.this_writer() and not takes_over %}
        {% do labelclock.refuse(loads ~ ' is written by the project, target and schema ' ~ last.writer | join(', ') ~ ', and this run has '
            ~ labelclock.this_writer() | join(', ') ~ '. Nothing was changed. Give this target a schema of its own. If the ledgers have '
            ~ "really passed to it, run once with --vars '{labelclock_take_over: true}'.") %}
    {% endif %}
    {% do return(last) %}
{% endmacro %}


{#- In place of a load, for a target that only reads. -#}
{% macro check_borrowed_ledgers() %}
    {% set loads = labelclock.declared_location(labelclock.own_ledger('loads')) %}
    {% set last = labelclock.read_load(loads) if load_relation(loads) else labelclock.no_load() %}
    {% if not last.load_id %}
        {% do labelclock.refuse('`labelclock_ledgers` names ' ~ loads ~ ', which holds no load. Write the schema in which production '
            ~ 'builds `loads`, and its `database` if that is another.') %}
    {% elif last.writer == labelclock.this_writer() %}
        {% do labelclock.refuse('this target loads ' ~ loads ~ ', but its config now builds the package in ' ~ this.schema
            ~ ', so it would never load again. Undo the change to `+schema`, or move the ledgers and `labelclock_ledgers` with it.') %}
    {% endif %}
    {% do return('READS LOAD ' ~ last.load_id ~ ' OF ' ~ loads.schema) %}
{% endmacro %}


{#- A slice that a pull request adds is NULL until production stores it. -#}
{% macro absent_slices(slices) %}
    {% set is_borrowed = slices and labelclock.is_borrowed(labelclock.stored_relation('loads')) %}
    {% do return(slices | reject('in', labelclock.column_names(labelclock.stored('prediction_events'))) | list if is_borrowed else []) %}
{% endmacro %}
