{#- Each label whose declaration is not what the last load stored: {label_name, old, new, problem}. -#}
{% macro changed_labels(run_context) %}
    {% set definitions, load, changes = labelclock.stored('label_definitions'), run_context.load, [] %}
    {% if not load.load_id %}
        {% do return([]) %}
    {% endif %}
    {% set stored, declared = labelclock.definitions_at(definitions, load), run_context.declared %}
    {% set checkpoints = labelclock.read_checkpoints(load) %}

    {% set unread = [] %}
    {% for source in declared.sources %}
        {% set checkpoint = checkpoints.get((source.kind, source.name, source.revision)) %}
        {% do labelclock.validate_column_mapping(source, checkpoint, load) %}
        {% do unread.append((source.kind, source.name)) if not checkpoint %}
    {% endfor %}

    {% for name in dict(stored, **declared.labels) %}
        {% set old, new, needed = stored.get(name), declared.labels.get(name), [] %}
        {% for source in (labelclock.funnel_sources(new) if new else []) %}
            {% do needed.extend([('predictions', new.set_name), ('outcomes', source.feed_name)] | select('in', unread)) %}
        {% endfor %}
        {% if needed or not old or not new or old.content_key != new.content_key %}
            {% do changes.append({'label_name': name, 'old': old, 'new': new, 'problem': needed and 'it reads `' ~ needed[0][1]
                ~ '`, which these ledgers do not hold at that revision. Load it in a target of its own to see the new labels.'}) %}
        {% endif %}
    {% endfor %}
    {% do return(changes) %}
{% endmacro %}
