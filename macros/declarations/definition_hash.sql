{#- Covers what can change a label's result for the same source rows, and nothing else. Its input is fixed, key names included. -#}
{% macro definition_hash(label, prediction_set, feeds, later_keys) %}
    {% set set_keys = ['timezone', 'where', 'id', 'predicted_at', 'eligible', label.clock_slice]
        + ([] if label.observable_when_withheld else ['withheld'])
        + (['entity'] if label.needs_entity else []) %}
    {% set readings = [] %}
    {% for source in label.sources %}
        {% set keys = ['where', 'id', 'timezone', 'occurred_at', 'observed_at', 'sequence', 'type', 'state', 'heartbeat', source.match_key]
            + (['value', 'case_id'] if source.role == 'outcome' else []) %}
        {% do readings.append(labelclock.to_json([
            labelclock.reading(feeds[source.feed_name]).items() | selectattr(0, 'in', keys) | sort,
            dict(source, feed_revision=none, positive=source.positive | map('lower') | list,
                negative=source.negative | map('lower') | list, provisional=source.provisional | map('lower') | list),
        ])) %}
    {% endfor %}

    {% set hashed_keys = ['gap', 'clocks', 'clock_slice', 'tally', 'precedence', 'silence', 'credit', 'sharing', 'recurs', 'late_news',
        'hold_above', 'observable_when_withheld', 'needs_entity', 'set_name', 'timezone'] %}
    {% set meaning = dict(label.items() | selectattr(0, 'in', hashed_keys) | list + later_keys.items() | list,
        predictions=labelclock.reading(prediction_set).items() | selectattr(0, 'in', set_keys) | sort,
        sources=readings if label.precedence else readings | sort,
        calendar=label.calendar and label.calendar.meaning,
        given=label.given and label.given.definition_hash,
    ) %}
    {% do return(local_md5(labelclock.to_json(meaning))[:16]) %}
{% endmacro %}


{#- The keys through which a source's rows are read, with SQL's free choices of spacing and case taken out. -#}
{% macro reading(declared) %}
    {% set keys = ['where', 'id', 'predicted_at', 'score', 'decision', 'eligible', 'withheld', 'model_version', 'contract_version',
        'overridden', 'served', 'prediction_id', 'type', 'state', 'value', 'origin', 'definition_version', 'case_id', 'sequence',
        'occurred_at', 'observed_at'] + labelclock.exposure_keys() %}
    {% set expressions = dict(declared.get('slices', {}), entity=declared.entity | join(', ')) %}
    {% for key in keys %}
        {% do expressions.update({key: declared.get(key)}) %}
    {% endfor %}
    {% if declared.get('watched_through') is mapping %}
        {% do expressions.update(heartbeat=declared.watched_through.at) %}
    {% endif %}

    {% set reading = {'timezone': declared.timezone} %}
    {% set token_pattern = "'[^']*'|\"[^\"]*\"|--.*|[" ~ labelclock.word_characters() ~ ']+|\\S' %}
    {% for key, expression in expressions.items() if expression %}
        {% set tokens = [] %}
        {% for token in modules.re.findall(token_pattern, expression) if not token.startswith('--') %}
            {% do tokens.append(token if token[0] in ["'", '"'] else token | lower) %}
        {% endfor %}
        {% do reading.update({key: tokens | join(' ')}) %}
    {% endfor %}
    {% do return(reading) %}
{% endmacro %}


{#- How a prediction came to be shown or let through. Each is stored under its own name. -#}
{% macro exposure_keys() %}{% do return(['pass_probability', 'propensity', 'rank', 'layout', 'randomised', 'unranked']) %}{% endmacro %}
