{#-
    The load and the definitions to read under. A numbered load is read under the definitions that it stored. At parse time
    this gives no labels, and only records what they depend on.
-#}
{% macro get_run_context(label_name=none, load_id=none, caller_name='labelclock') %}
    {% set declared = labelclock.declarations(while_parsing=label_name is not none) %}
    {% do labelclock.stored('evidence') %}
    {% set load, labels = labelclock.last_load(), declared.labels %}

    {% if load_id is not none and not modules.re.fullmatch('[0-9]{1,9}', load_id | string) %}
        {% do labelclock.refuse(caller_name ~ ' cannot read `load=' ~ load_id ~ '`. Give a load_id from the table `loads`.') %}
    {% elif load_id is not none and execute %}
        {% set requested = labelclock.read_load(labelclock.stored('loads'), load_id) if load.load_id else load %}
        {% if not requested.load_id %}
            {% do labelclock.refuse(caller_name ~ ' asks for load ' ~ load_id ~ ', but there are ' ~ load.load_id
                ~ ' loads. Give a load_id from the table `loads`.') %}
        {% endif %}
        {% set load = requested %}
        {% set labels = labelclock.definitions_at(labelclock.stored('label_definitions'), load) %}
        {% set caller_name = caller_name ~ ' at load ' ~ load_id %}
    {% endif %}

    {% set selected = labelclock.pick_labels(labels, label_name, caller_name) if execute or load_id is none else [] %}
    {% do return({
        'load': labelclock.prepare_load(load, declared, is_last=load_id is none),
        'labels': selected if execute else [], 'slices': declared.slices, 'declared': declared,
    }) %}
{% endmacro %}


{#- Adds `absent_slices`, and the `stored_keys` whose evidence at this load is in the table. -#}
{% macro prepare_load(load, declared, is_last=false) %}
    {% set is_stored = load.load_id and labelclock.is_built('evidence') %}
    {% do return(dict(load,
        absent_slices=labelclock.absent_slices(declared.slices) if load.load_id else [],
        stored_keys=labelclock.once('stored_keys ' ~ [load.load_id, is_last, labelclock.stored('evidence')] | join(' '),
            labelclock.read_stored_keys, load, is_last) if is_stored else [],
    )) %}
{% endmacro %}


{#- An erasure only deletes rows, so an earlier load is then computed from the ledgers. The next load corrects the last one. -#}
{% macro read_stored_keys(load, is_last) %}
    {% set table = labelclock.stored_relation('evidence') %}
    {% set progress = labelclock.cache_progress(table) %}
    {% if is_last %}
        {% do return(progress.items() | selectattr('1.load_id', 'eq', load.load_id) | map('first') | list) %}
    {% elif load.loaded_at < labelclock.read_last_erasure_time(load) or load.load_id in labelclock.list_interrupted_appends(table) %}
        {% do return([]) %}
    {% endif %}
    {% set query = 'select cache_key from ' ~ table.render() ~ ' where marked_at is not null and load_id = ' ~ load.load_id %}
    {% do return(labelclock.fetch(query) | map(attribute='cache_key') | map('string') | list) %}
{% endmacro %}


{#- The labels of a run context, or those `names`, bound to its load's cutoff. At parse time there are none. -#}
{% macro bind_to_run(run_context, names=none) %}
    {% set labels = run_context.labels if names is none else [] %}
    {% for name in names or [] if execute %}{% do labels.append(run_context.declared.labels[name]) %}{% endfor %}
    {% do return(labelclock.bind_labels(labels, [run_context.load.cutoff], run_context.load)) %}
{% endmacro %}
