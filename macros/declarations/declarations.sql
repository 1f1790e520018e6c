{#- The one reader of the user's vars. Everything else gets plain dictionaries from here. -#}

{#- Parsing needs only a model's refs, so there most models get no declarations, and `loads` checks them all once. -#}
{% macro declarations(while_parsing=false) %}
    {% if not execute and not while_parsing %}
        {% do return({'sets': {}, 'scores': {}, 'feeds': {}, 'calendars': {}, 'declared_labels': {}, 'labels': {}, 'slices': [], 'sources': [],
            'is_stand_in': true}) %}
    {% endif %}
    {% do return(labelclock.once('declarations', labelclock.read_declarations) if execute else labelclock.read_declarations()) %}
{% endmacro %}


{% macro read_declarations() %}
    {% set keys = labelclock.declaration_keys() %}
    {% set sets, feeds, calendars, declared_labels, labels = {}, {}, {}, {}, {} %}

    {% for name, declared in labelclock.declared_var('predictions').items() %}
        {% set checked = labelclock.check_keys('prediction set `' ~ name ~ '`', declared, keys['prediction set']) %}
        {% do sets.update({name: dict(checked, name=name, kind='predictions', ledger='prediction_events')}) %}
    {% endfor %}

    {% set scores = {} %}
    {% for name, declared in labelclock.declared_var('scores').items() %}
        {% do scores.update({name: labelclock.define_score(name, labelclock.check_keys('score `' ~ name ~ '`', declared, keys.score), sets)}) %}
    {% endfor %}

    {% for name, declared in labelclock.declared_var('outcomes').items() %}
        {% set checked = labelclock.check_keys('outcome feed `' ~ name ~ '`', declared, keys['outcome feed']) %}
        {% do labelclock.check_feed(checked) %}
        {% do feeds.update({name: dict(checked, name=name, kind='outcomes', ledger='outcome_events')}) %}
    {% endfor %}

    {% for name, declared in labelclock.declared_var('calendars').items() %}
        {% do calendars.update({name: labelclock.define_calendar(name, declared)}) %}
    {% endfor %}

    {% for name, declared in labelclock.declared_var('labels').items() %}
        {% set title = 'label `' ~ name ~ '`' %}
        {% set filled = labelclock.apply_preset(title, declared) if declared is mapping and declared.get('preset') else declared %}
        {% do declared_labels.update({name: dict(labelclock.check_keys(title, filled, keys.label), name=name)}) %}
    {% endfor %}

    {% set all = {'sets': sets, 'scores': scores, 'feeds': feeds, 'calendars': calendars, 'declared_labels': declared_labels} %}
    {% for name, declared in declared_labels.items() %}
        {% do labels.update({name: labelclock.define_label(declared, all)}) %}
    {% endfor %}

    {% set slices = sets.values() | map(attribute='slices') | map('list') | sum(start=[]) | unique | sort %}
    {% if slices | length > 50 %}
        {% do labelclock.refuse('the prediction sets have ' ~ slices | length ~ ' different slices, and the limit is 50. Join the others '
            ~ 'to `labels` by prediction_id in a model of your own.') %}
    {% endif %}
    {% set sources = sets.values() | list + scores.values() | list + feeds.values() | list %}
    {% do return(dict(all, labels=labelclock.mark_parents(labels), slices=slices, sources=sources)) %}
{% endmacro %}


{#- A package's own vars are the fallback in a user's project, so the demo's have another name. -#}
{% macro declared_var(name) %}
    {% set demo = var('labelclock_demo', {}) if project_name == 'labelclock' else {} %}
    {% set declared = var('labelclock_' ~ name, demo.get(name)) or {} %}
    {% if declared is not mapping or declared | reject('string') | list %}
        {% do labelclock.refuse('the var `labelclock_' ~ name ~ '` must map names to declarations. '
            ~ 'Write each as `my_name:` with its keys indented below it, and put quotes around a name that is a number.') %}
    {% elif declared | length > 200 %}
        {% do labelclock.refuse('the var `labelclock_' ~ name ~ '` has ' ~ declared | length ~ ' declarations, and the limit is 200. '
            ~ 'Split them over several dbt projects.') %}
    {% endif %}
    {% do return(declared) %}
{% endmacro %}


{% macro check_all_declarations(declared) %}
    {% for source in declared.sources %}
        {% do labelclock.parse_time_ranges(source.get('closures') or source.get('backfills') or [], source.timezone) %}
    {% endfor %}
    {% do labelclock.define_monitoring(declared) %}
    {% do labelclock.declared_policies(declared) %}
    {% for key in ['censoring_weights', 'stream', 'task', 'position_bias'] %}{% do labelclock.labels_asking(declared, key) %}{% endfor %}
{% endmacro %}


{% macro pick(declared, name, asked_by) %}
    {% if name is not string or name not in declared %}
        {% do labelclock.refuse(asked_by ~ ' names `' ~ name ~ '`, which is not declared. Write one of: '
            ~ (declared | join(', ') or '(none is declared under the top-level `vars` of dbt_project.yml)') ~ '.') %}
    {% endif %}
    {% do return(declared[name]) %}
{% endmacro %}


{#- One label by name, several by a list of names, or all by none. -#}
{% macro pick_labels(labels, names, asked_by) %}
    {% if names is none %}
        {% do return(labels.values() | list) %}
    {% endif %}
    {% set picked = [] %}
    {% for name in ([names] if names is string or names is not sequence else names) | unique(case_sensitive=true) %}
        {% do picked.append(labelclock.pick(labels, name, asked_by)) %}
    {% endfor %}
    {% do return(picked) %}
{% endmacro %}
