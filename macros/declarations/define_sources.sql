{#-
    A source is one use that a label makes of a feed. Its `role` is outcome, starts, touch or the strategy of an
    interruption. An event's types are its `positive` ones; with none, every row of the feed is such an event.
-#}
{% macro define_sources(declared, feeds, prediction_set) %}
    {% set match_key = 'prediction_id' if declared.credit == 'linked' else 'entity' %}
    {% set is_floored = declared.threshold is not none and declared.threshold.of == 'value' %}
    {% set sources = [] %}
    {% for name in declared.outcomes %}
        {% set feed = labelclock.pick(feeds, name, declared.title ~ ': `outcomes`') %}
        {% do sources.append(dict(labelclock.define_feed(feed), **{
            'role': 'outcome',
            'match_key': match_key,
            'positive': labelclock.sort_texts((declared.positive + declared.provisional) | unique),
            'provisional': declared.provisional,
            'negative': declared.negative,
            'value_test': labelclock.define_threshold(declared.threshold).test if is_floored else none,
            'sees_withheld': declared.observable_when_withheld or feed.observable_when_withheld,
            'has_states': feed.state is not none or declared.provisional != [] or is_floored,
            'has_values': feed.value is not none,
            'has_cases': feed.case_id is not none,
        })) %}
    {% endfor %}

    {% for role, event in [('starts', declared.starts), ('touch', declared.touch)]
        + zip(declared.interruptions | map(attribute='strategy') | list, declared.interruptions) | list if event %}
        {% set source = labelclock.define_event(role, event, declared, feeds, prediction_set) %}
        {% if role != 'treatment_policy' %}{% do sources.append(source) %}{% endif %}
    {% endfor %}
    {% do return(sources) %}
{% endmacro %}


{% macro define_feed(feed) %}
    {% do return({
        'feed_name': feed.name,
        'feed_revision': feed.revision,
        'history': feed.history,
        'watched_since': labelclock.parse_time(feed.watched_since, feed.timezone),
        'watched_through': 'heartbeat' if feed.watched_through is mapping else feed.watched_through,
        'outages': labelclock.parse_time_ranges(feed.outages, feed.timezone),
    }) %}
{% endmacro %}


{#- An event is matched by `prediction_id` if its feed has one. A stop that could be matched either way follows the label. -#}
{% macro define_event(role, event, declared, feeds, prediction_set) %}
    {% set feed = labelclock.pick(feeds, event.outcomes, event.title ~ ': `outcomes`') %}
    {% set is_awaited = role in ['starts', 'touch'] %}
    {% set is_linked = feed.prediction_id and (is_awaited or declared.credit == 'linked' or not feed.entity) %}

    {% if not is_linked and (role == 'touch' or (is_awaited and declared.given)) %}
        {% set problem = 'must say which prediction it is about, but ' ~ feed.title ~ ' has no `prediction_id`. Declare it.' %}
    {% elif not is_linked and feed.entity | length != prediction_set.entity | length %}
        {% set problem = 'is matched on `entity`, but ' ~ prediction_set.title ~ ' has ' ~ prediction_set.entity | length ~ ' parts and '
            ~ feed.title ~ ' has ' ~ feed.entity | length ~ '. Give both the same parts.' %}
    {% elif not event.types and feed.name in declared.outcomes %}
        {% set problem = 'lacks `types`, so it would take the outcomes themselves for that event. Write `types: [...]`.' %}
    {% elif event.types and not feed.type and feed.name | trim | lower not in event.types | map('lower') %}
        {% set problem = 'lists `types` that cannot occur, since ' ~ feed.title ~ ' has no `type`. Remove the key, or declare `type` on the feed.' %}
    {% elif not is_awaited and role not in ['treatment_policy', 'composite'] and event.caused_by_outcome is none %}
        {% set problem = 'lacks `caused_by_outcome`. Write true if the outcome can bring the event about (a card blocked after a '
            ~ 'chargeback), or else false. A guess could drop the positives.' %}
    {% endif %}
    {% if problem is defined %}{% do labelclock.refuse(event.title ~ ' ' ~ problem) %}{% endif %}

    {% do return(dict(labelclock.define_feed(feed), **{
        'role': role,
        'match_key': 'prediction_id' if is_linked else 'entity',
        'positive': event.types,
        'provisional': [],
        'negative': [],
        'value_test': none,
        'longest_wait': event.get('longest_wait'),
        'caused_by_outcome': role != 'composite' and event.get('caused_by_outcome') is true,
    })) %}
{% endmacro %}


{% macro sources_of(label, roles) %}{% do return(label.sources | selectattr('role', 'in', roles) | list) %}{% endmacro %}
