{#-
    The JSON in `label_definitions.definition`; docs/architecture.md describes it. Each table maps a stored key to the field
    that it fills. A stored key never changes its meaning, and a new meaning needs a new `format`.
-#}

{% macro get_definition_keys() %}
    {% do return({
        'name': 'name', 'definition_hash': 'definition_hash', 'prediction_set': 'set_name', 'prediction_revision': 'set_revision',
        'timezone': 'timezone', 'gap': 'gap', 'gap_counts_days': 'gap_counts_days', 'clocks': 'clocks', 'clock_slice': 'clock_slice',
        'calendar': 'calendar', 'attribution': 'credit', 'fractional_attribution': 'sharing', 'aggregate_threshold': 'tally',
        'precedence': 'precedence', 'silence': 'silence', 'recurs': 'recurs', 'eligible_after_cure': 'has_cures',
        'late_news': 'late_news', 'hold_above': 'hold_above', 'tolerate': 'tolerate',
    }) %}
{% endmacro %}


{#- An outcome source has none of the last two keys, and an event none of the four before them. -#}
{% macro get_source_keys() %}
    {% do return({
        'role': 'role', 'feed': 'feed_name', 'feed_revision': 'feed_revision', 'history': 'history', 'match_key': 'match_key',
        'watched_since': 'watched_since', 'watermark_source': 'watched_through', 'outages': 'outages',
        'positive_types': 'positive', 'provisional_types': 'provisional', 'negative_types': 'negative', 'value_predicate': 'value_test',
        'observable_when_withheld': 'sees_withheld', 'has_states': 'has_states', 'has_values': 'has_values', 'has_cases': 'has_cases',
        'longest_wait': 'longest_wait', 'caused_by_outcome': 'caused_by_outcome',
    }) %}
{% endmacro %}


{#- `name_pairs` are (name in `record`, name in the result). -#}
{% macro rename_keys(record, name_pairs) %}
    {% set renamed = {} %}
    {% for old_name, new_name in name_pairs if old_name in record %}{% do renamed.update({new_name: record[old_name]}) %}{% endfor %}
    {% do return(renamed) %}
{% endmacro %}


{% macro serialize_definition(label) %}
    {% set label_keys, source_keys, sources = labelclock.get_definition_keys(), labelclock.get_source_keys(), [] %}
    {% for source in label.sources %}
        {% do sources.append(labelclock.rename_keys(source, zip(source_keys.values(), source_keys.keys()))) %}
    {% endfor %}
    {% do return(dict(labelclock.rename_keys(label, zip(label_keys.values(), label_keys.keys())),
        format=2, sources=sources, excludes_openers=true, given=label.given and labelclock.serialize_definition(label.given),
    )) %}
{% endmacro %}


{#- Format 1 has no `format`, and its keys are named as the fields. It counted an opening event, and knew no cure. -#}
{% macro parse_definition(definition) %}
    {% set is_format_1, sources = 'format' not in definition, [] %}
    {% set label_keys, source_keys = labelclock.get_definition_keys(), labelclock.get_source_keys() %}
    {% for source in definition.sources %}
        {% do sources.append(labelclock.rename_keys(source, zip(source_keys.values() if is_format_1 else source_keys.keys(), source_keys.values()))) %}
    {% endfor %}
    {% set fields = labelclock.rename_keys(definition, zip(label_keys.values() if is_format_1 else label_keys.keys(), label_keys.values())) %}
    {% do return(labelclock.complete_label(dict(dict({'has_cures': false, 'gap_counts_days': false}, **fields),
        sources=sources, given=definition.given and labelclock.parse_definition(definition.given),
    ), definition.get('excludes_openers', false))) %}
{% endmacro %}
