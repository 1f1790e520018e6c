{#-
    One row for each outcome type that a label reads from a feed, in each role. A NULL type stands for all types. Rows
    with one `range_index` are matched against the same range of time around a prediction, its `range_type`:
        window      [window_start, window_end), for outcomes
        prior       before the window, for outcomes of a label that does not recur
        follow_up   from the prediction on, for events that are matched by entity
        lifetime    any time, for other events
-#}

{% macro get_evidence_role(source) %}
    {% do return('start' if source.role in ['starts', 'touch'] else source.role ~ ('_if_caused' if source.get('caused_by_outcome') else '')) %}
{% endmacro %}


{#- Which records are one case: those with one `case_id`, or under precedence without one, all of a prediction. -#}
{% macro get_case_scope(label) %}
    {% do return('case_id' if label.sources | selectattr('has_cases') | list else 'prediction' if label.precedence else none) %}
{% endmacro %}


{#- `roles` restricts the rows to those evidence roles. -#}
{% macro create_source_config(config, roles=none) %}
    {% set records, feeds = [], {} %}
    {% for step in config.steps if step.step_index == step.step_count %}
        {% set key = 'sources ' ~ step.label.name ~ step.label_key %}
        {% for record in labelclock.once(key, labelclock.list_source_records, step.label) if not roles or record.role in roles %}
            {% set feed = feeds.setdefault(record.feed_name ~ ' ' ~ record.feed_revision, dict(record, feed_index=feeds | length)) %}
            {% do records.append(dict(record,
                evaluation_index=step.evaluation_index, range_index=step.evaluation_index * 10 + record.range_offset,
                feed_index=feed.feed_index, cutoff=step.cutoff,
            )) %}
        {% endfor %}
    {% endfor %}
    {% do return({
        'records': records,
        'feeds': feeds.values() | list,
        'has_cases': records | selectattr('case_scope') | list != [],
        'has_openers': records | selectattr('can_open') | list != [],
        'has_weights': records | selectattr('weight_of') | list != [],
    }) %}
{% endmacro %}


{% macro list_source_records(label) %}
    {% set records, settings = [], label.settings %}
    {% set has_causes = label.sources | selectattr('caused_by_outcome') | list != [] %}
    {% for source in label.sources %}
        {% set is_outcome, is_entity_match = source.role == 'outcome', source.match_key == 'entity' %}
        {% set comparison, source_index = labelclock.parse_comparison(source.value_test), loop.index %}
        {% set event_range = 'follow_up' if is_entity_match and source.role != 'lost_follow_up' else 'lifetime' %}

        {% for range_type in (['window'] + ([] if label.recurs else ['prior']) if is_outcome else [event_range]) %}
            {% set is_window, is_prior = range_type == 'window', range_type == 'prior' %}
            {% set attribution = 'linked' if not is_entity_match else label.credit if is_window else 'every' %}
            {#- Where only the existence of an outcome matters, the first known one decides, which leaves fewer rows. -#}
            {% set sorts_by_time = not is_outcome or (is_window
                and (has_causes if attribution in ['last', 'first'] else label.needs_times or attribution == 'linked')) %}
            {% for type in (source.positive + source.negative) | unique | list or [none] %}
                {% set opener = labelclock.find_weakest_opener(label, source, type) if is_window and label.openers else none %}
                {% do records.append({
                    'label_key': label.label_key,
                    'source_index': source_index,
                    'feed_name': source.feed_name,
                    'feed_revision': source.feed_revision,
                    'role': 'prior' if is_prior else labelclock.get_evidence_role(source),
                    'range_type': range_type,
                    'range_offset': ['window', 'prior', 'follow_up', 'lifetime'].index(range_type) * 2 + (1 if is_entity_match else 0),
                    'attribution': attribution,
                    'outcome_type': type,
                    'type_class': 'negative' if type in source.negative
                        else 'provisional' if type and type | lower in source.provisional | map('lower') else 'positive',
                    'value_limit': comparison.limit,
                    'is_value_limit_inclusive': comparison.is_inclusive,
                    'sees_withheld': not is_window or source.sees_withheld,
                    'is_preferred_record': is_outcome and source.sees_withheld,
                    'ignores_late_outcomes': is_outcome and label.late_news == 'ignore',
                    'case_scope': labelclock.get_case_scope(label) if is_outcome else none,
                    'has_precedence': label.precedence,
                    'sort_order': 'latest' if is_prior and label.has_cures else 'earliest' if sorts_by_time else 'first_known',
                    'weight_of': settings.threshold_of if is_window else none,
                    'weight_limit': (settings.minimum_count - 1) | string if settings.minimum_count else settings.threshold_limit,
                    'needs_ties': settings.threshold_of == 'sum' and label.is_parent,
                    'can_open': opener is not none,
                    'opener_limit': opener and opener.limit,
                    'is_opener_limit_inclusive': opener is not none and opener.is_inclusive,
                }) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(records) %}
{% endmacro %}


{#- The weakest comparison under which an outcome of this type satisfies an earlier step or the touch, or none. -#}
{% macro find_weakest_opener(label, source, type) %}
    {% set comparisons = [] %}
    {% for opener in label.openers | map(attribute='source') if opener.feed_name == source.feed_name
        and (not opener.positive or type | lower in opener.positive | map('lower'))
        and type | lower not in opener.provisional | map('lower') %}
        {% set comparison = labelclock.parse_comparison(opener.value_test) %}
        {% if comparison.limit is none %}{% do return(comparison) %}{% endif %}
        {% do comparisons.append([comparison.limit | float, 0 if comparison.is_inclusive else 1, loop.index, comparison]) %}
    {% endfor %}
    {% do return((comparisons | sort)[0][3] if comparisons else none) %}
{% endmacro %}


{% macro select_source_config(sources) -%}
    {%- set types = {'cutoff': 'timestamp'} -%}
    {%- for type, names in {
        'int': ['evaluation_index', 'range_index', 'source_index', 'feed_index'],
        'text': ['label_key', 'feed_name', 'role', 'range_type', 'attribution', 'outcome_type', 'type_class', 'case_scope',
                 'sort_order', 'weight_of'],
        'amount': ['value_limit', 'weight_limit', 'opener_limit'],
        'boolean': ['is_value_limit_inclusive', 'sees_withheld', 'is_preferred_record', 'ignores_late_outcomes',
                    'has_precedence', 'needs_ties', 'can_open', 'is_opener_limit_inclusive'],
    }.items() -%}
        {%- do types.update(dict.fromkeys(names, type)) -%}
    {%- endfor -%}
select records.*, {{ labelclock.lower_case('outcome_type') }} as lower_type
from ({{ labelclock.select_config(sources.records, types) }}) as records
{%- endmacro %}
