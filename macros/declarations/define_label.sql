{#- A label with its defaults filled in: all that is needed to compute it from the ledgers. -#}
{% macro define_label(declared, all, later_steps=[]) %}
    {% set prediction_set = labelclock.pick(all.sets, declared.predictions, declared.title ~ ': `predictions`') %}
    {% set credit = 'every' if declared.credit in ['linear', 'time_decay', 'position'] else declared.credit %}
    {% set sources = labelclock.define_sources(declared, all.feeds, prediction_set) %}
    {% set outcomes = sources | selectattr('role', 'eq', 'outcome') | list %}
    {% set clocks = labelclock.define_clocks(declared) %}
    {% set calendar = declared.calendar and labelclock.pick(all.calendars, declared.calendar, declared.title ~ ': `calendar`') %}
    {% set is_tallied = declared.threshold is not none and declared.threshold.of != 'value' %}
    {% set recurs = declared.recurs if declared.recurs is not none else credit in ['last', 'first'] or is_tallied or credit != declared.credit %}

    {% set label = {
        'sources': sources,
        'gap': declared.gap or labelclock.parse_duration('0 days'),
        'clocks': clocks,
        'clock_slice': declared.horizon.by or declared.grace.by,
        'calendar': calendar and {'name': calendar.name, 'key': calendar.key, 'meaning': calendar.meaning,
                                  'timezone': calendar.timezone, 'weekend': calendar.weekend},
        'given': declared.given and labelclock.define_earlier_step(declared, all, later_steps),
        'tally': labelclock.define_threshold(declared.threshold) if is_tallied else none,
        'precedence': declared.precedence and outcomes | length > 1,
        'silence': declared.silence,
        'credit': credit,
        'sharing': labelclock.define_sharing(declared) if credit != declared.credit else none,
        'recurs': recurs or not outcomes[0].positive,
        'late_news': declared.late_news,
        'hold_above': declared.hold_above if declared.open_at_maturity == 'hold' else none,
        'observable_when_withheld': outcomes | rejectattr('sees_withheld') | list == [],
        'needs_entity': 'entity' in sources | map(attribute='match_key'),
        'set_name': prediction_set.name,
        'timezone': prediction_set.timezone,
    } %}
    {% set has_cures = declared.eligible_after_cure and not label.recurs %}
    {% do labelclock.check_label(declared, label, prediction_set, all.feeds) %}
    {% do labelclock.check_window_keys(declared, label, prediction_set) %}
    {#- A preset's own `eligible_after_cure` is left out of the hash, so that an unchanged declaration keeps it. -#}
    {% set is_cure_declared = not label.recurs
        and declared.eligible_after_cure != labelclock.presets().get(declared.preset, {}).get('eligible_after_cure', false) %}

    {% do return(labelclock.complete_label(dict(label,
        name=declared.name,
        definition_hash=labelclock.definition_hash(label, prediction_set, all.feeds, {'has_cures': has_cures} if is_cure_declared else {}),
        has_cures=has_cures,
        gap_counts_days=labelclock.does_gap_count_days(label),
        set_revision=prediction_set.revision,
        tolerate=declared.tolerate,
    ))) %}
{% endmacro %}


{#- Adds the fields that follow from a definition. `content_key` changes with anything in it that can change a row. -#}
{% macro complete_label(label, excludes_openers=true) %}
    {% set outcomes, revisions = labelclock.sources_of(label, ['outcome']), [] %}
    {% set openers = labelclock.define_openers(label) if excludes_openers and (label.given or label.sources | length > 1) else [] %}
    {% for source in label.sources %}{% do revisions.append(source.feed_name ~ ' ' ~ source.feed_revision) %}{% endfor %}
    {% do return(dict(label,
        openers=openers,
        is_parent=false,
        observable_when_withheld=outcomes | rejectattr('sees_withheld') | list == [],
        needs_entity='entity' in label.sources | map(attribute='match_key'),
        match_key=outcomes[0].match_key,
        watched_since=label.sources | map(attribute='watched_since') | max,
        has_states=outcomes | selectattr('has_states') | list != [] or label.tally is not none or (label.given or {}).get('has_states', false),
        has_values=outcomes | selectattr('has_values') | list != [],
        content_key=local_md5(([
            label.definition_hash, label.set_revision, label.given.content_key if label.given else '', openers | length,
            'cures' if label.has_cures else '', 'days' if label.gap_counts_days else '',
        ] + revisions | sort) | join('\n'))[:12],
    )) %}
{% endmacro %}


{#- A later step needs to know when this one was reached, so a label that `is_parent` keeps more evidence. -#}
{% macro mark_parents(labels) %}
    {% for label in labels.values() if label.given and label.given.name in labels %}
        {% do labels[label.given.name].update(is_parent=true) %}
    {% endfor %}
    {% do return(labels) %}
{% endmacro %}


{#- {limit, is_inclusive} of a comparison such as `>= 90`. Its `limit` is none if there is no comparison. -#}
{% macro parse_comparison(text) %}
    {% do return({'limit': text.split()[1] if text else none, 'is_inclusive': text.startswith('>=') if text else false}) %}
{% endmacro %}


{% macro define_earlier_step(declared, all, later_steps) %}
    {% set earlier = labelclock.pick(all.declared_labels, declared.given, declared.title ~ ': `given`') %}
    {% if earlier.name in later_steps + [declared.name] %}
        {% do labelclock.refuse(declared.title ~ ' is given `' ~ earlier.name ~ '`, which leads back to it. Remove `given` from the first step.') %}
    {% elif later_steps | length == 5 %}
        {% do labelclock.refuse('label `' ~ later_steps[0] ~ '` ends a funnel of more than 6 steps. Leave a step out.') %}
    {% elif earlier.predictions != declared.predictions %}
        {% do labelclock.refuse(declared.title ~ ' is given `' ~ earlier.name ~ '`, which labels another set. Give both the same `predictions`.') %}
    {% endif %}
    {% do return(labelclock.define_label(earlier, all, later_steps + [declared.name])) %}
{% endmacro %}


{% macro define_threshold(threshold) %}
    {% if (threshold.at_least is none) == (threshold.above is none) %}
        {% do labelclock.refuse(threshold.title ~ ' needs exactly one of `at_least` and `above`, such as `at_least: 90`.') %}
    {% endif %}
    {% set limit = threshold.at_least or threshold.above %}
    {% if threshold.of != 'value' and (limit | float < 0 or (threshold.at_least and limit | float == 0)) %}
        {% do labelclock.refuse(threshold.title ~ ' is met by a window with no outcome. Write a limit above 0.') %}
    {% endif %}
    {% do return({'of': threshold.of, 'test': ('>= ' if threshold.at_least else '> ') ~ limit.rstrip('0').rstrip('.')}) %}
{% endmacro %}


{% macro define_sharing(declared) %}
    {% set end_share = 0.4 if declared.end_share is none else declared.end_share %}
    {% if declared.credit == 'time_decay' and not (declared.half_life and declared.half_life.seconds) %}
        {% do labelclock.refuse(declared.title ~ ' has `credit: time_decay`, which needs a `half_life` in seconds to weeks, such as `half_life: 7 days`.') %}
    {% elif end_share <= 0 or end_share >= 0.5 %}
        {% do labelclock.refuse(declared.title ~ ' cannot have `end_share: ' ~ end_share ~ '`. Write a share above 0 and below 0.5.') %}
    {% endif %}
    {% do return({
        'kind': declared.credit,
        'half_life': declared.half_life.seconds if declared.credit == 'time_decay' else none,
        'end_share': end_share if declared.credit == 'position' else none,
    }) %}
{% endmacro %}


{#- The steps of a label's funnel from the first to itself. Most labels are their only step. -#}
{% macro funnel(label) %}
    {% do return((labelclock.funnel(label.given) if label.given else []) + [label]) %}
{% endmacro %}


{% macro funnel_sources(label) %}
    {% do return(labelclock.funnel(label) | map(attribute='sources') | sum(start=[])) %}
{% endmacro %}
