{#- What `erase` was asked for, as rows of erased_keys. Keys are hashed here, so that none reaches the database. -#}

{% macro requested_keys(declared, salt, entities, part, predictions, prediction_ids) %}
    {% set entities = [entities] if entities is string else entities or [] %}
    {% set ids = [prediction_ids] if prediction_ids is string else prediction_ids or [] %}
    {% set sets = labelclock.pick_labels(declared.sets, predictions, 'erase: `predictions`') %}
    {% set scope = labelclock.erasure_scope(declared, sets) if predictions is not none else [none] %}
    {% set widths = (declared.sources if predictions is none else sets) | map(attribute='entity') | map('length') | select | list %}

    {% if not entities and not ids %}
        {% set problem = 'needs to know whom. Write --args \'{entities: ["c42"]}\'.' %}
    {% elif entities is not sequence or ids is not sequence or entities is mapping or ids | reject('string') | list %}
        {% set problem = 'needs a list of keys as text. Put quotes around each, since YAML reads 0042 as a number.' %}
    {% elif ids and (sets | length != 1 or sets[0].entity) %}
        {% set problem = 'takes `prediction_ids` only for one set without an `entity`, which `predictions` names. Otherwise erase the entity.' %}
    {% elif entities and not widths %}
        {% set problem = 'was given `entities`, but no set or feed has an `entity`. Give `predictions` and `prediction_ids`.' %}
    {% elif part is not none and (part is not integer or part < 1 or part > widths | max) %}
        {% set problem = 'cannot have `part: ' ~ part ~ '`. Write the place of the person in the list `entity`, counted from 1.' %}
    {% endif %}
    {% if problem is defined %}{% do labelclock.refuse('erase ' ~ problem) %}{% endif %}

    {% set keys = [] %}
    {% for entity in entities %}
        {% set parts = entity if entity is sequence and entity is not string else [entity] %}
        {% if parts | reject('string') | list or not parts | map('trim') | select | list or (part and parts | length > 1) %}
            {% do labelclock.refuse('erase needs each entity as text in quotes, since YAML reads 0042 as a number. A list is one composite key.') %}
        {% elif parts | length == 1 and not part and widths | max > 1 %}
            {% do labelclock.refuse('erase was given a single key, but an `entity` has several parts. Write which one names the person, such as '
                ~ '`part: 1`, or name the sets that you mean under `predictions`.') %}
        {% endif %}
        {% set parts = parts | map('trim') | list %}
        {% set whole = parts[0] if parts | length == 1 else parts | map('replace', '~', '~~') | map('replace', '|', '~|') | join('|') %}
        {% for kind, key in [('entity', whole)] + ([('part_' ~ part, whole.replace('~', '\u0001').replace('|', '\u0002'))] if part else []) %}
            {% for source in scope %}
                {% do keys.append({'key_kind': kind, 'key_hash': local_md5(salt ~ key), 'source_kind': source and source.kind, 'source_name': source and source.name}) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% for id in ids %}
        {% do keys.append({'key_kind': 'prediction_id', 'key_hash': local_md5(salt ~ id | trim), 'source_kind': 'predictions', 'source_name': sets[0].name}) %}
    {% endfor %}
    {% do return(keys) %}
{% endmacro %}


{#- The sets, with the feeds of their labels. -#}
{% macro erasure_scope(declared, sets) %}
    {% set names, feeds = sets | map(attribute='name') | list, {} %}
    {% for label in declared.labels.values() if label.set_name in names %}
        {% for source in label.sources %}{% do feeds.update({source.feed_name: declared.feeds[source.feed_name]}) %}{% endfor %}
    {% endfor %}
    {% for label in declared.labels.values() if label.set_name not in names %}
        {% for source in label.sources if source.match_key == 'entity' and source.feed_name in feeds %}
            {% do labelclock.refuse('erase would take outcomes from the feed `' ~ source.feed_name ~ '`, and so turn rows of the set `'
                ~ label.set_name ~ '` into zeros. Add that set to `predictions`.') %}
        {% endfor %}
    {% endfor %}
    {% do return(sets + feeds.values() | list) %}
{% endmacro %}
