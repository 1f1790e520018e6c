{#- What is declared about watching models. None of it can change a label. -#}

{% macro define_score(name, checked, sets) %}
    {% do labelclock.pick(sets, checked.predictions, checked.title ~ ': `predictions`') %}
    {% if name in sets %}
        {% do labelclock.refuse(checked.title ~ " has the name of a prediction set, which stands for that set's own score. Rename it.") %}
    {% elif not checked.score and not checked.decision %}
        {% do labelclock.refuse(checked.title ~ ' needs `score`, `decision` or both, such as `score: p_fraud`.') %}
    {% endif %}
    {% do return(dict(checked, name=name, kind='scores', ledger='score_events', entity=[], slices={})) %}
{% endmacro %}


{#- The declarations, with `monitors` (one for each label) and `guardrails`. -#}
{% macro monitoring() %}{% do return(labelclock.once('monitoring', labelclock.define_monitoring, labelclock.declarations())) %}{% endmacro %}


{% macro define_monitoring(declared) %}
    {% set monitors, guardrails = {}, [] %}
    {% for name, label in declared.labels.items() %}
        {% do monitors.update({name: labelclock.define_monitor(declared.declared_labels[name], label, declared)}) %}
    {% endfor %}
    {% for name, guardrail in labelclock.declared_var('guardrails').items() if not declared.is_stand_in %}
        {% do guardrails.append(labelclock.define_guardrail(name, guardrail, declared.labels)) %}
    {% endfor %}
    {% set clustering_counts = monitors.values() | map(attribute='clusterings') | map('length') | list %}
    {% do return(dict(declared, monitors=monitors, guardrails=guardrails,
        clustering_count=(clustering_counts + [1]) | max)) %}
{% endmacro %}


{#- Each clustering is a stored column, and for a composite entity the 1-based index of a `part`. -#}
{% macro define_clusterings(prediction_set) %}
    {% set name, parts = prediction_set.cluster_by, prediction_set.entity | map('lower') | list %}
    {% set clusterings = [] %}
    {% for part in parts %}
        {% if not name or name | lower == part %}
            {% do clusterings.append({'column': 'entity', 'part': loop.index if parts | length > 1 else none}) %}
        {% endif %}
    {% endfor %}
    {% if clusterings or not name %}
        {% do return(clusterings or [{'column': 'entity', 'part': none}]) %}
    {% elif labelclock.slice_column(name) not in prediction_set.slices %}
        {% do labelclock.refuse(prediction_set.title ~ ' has `cluster_by: ' ~ name ~ '`, which is neither a part '
            ~ 'of its `entity` nor one of its `slices`. Write it as it is declared there.') %}
    {% endif %}
    {% do return([{'column': labelclock.slice_column(name), 'part': none}]) %}
{% endmacro %}


{% macro define_monitor(declared, label, all) %}
    {% set own = all.sets[label.set_name] %}
    {% set of_set = dict({own.name: own}, **dict(all.scores.items() | selectattr('1.predictions', 'eq', own.name))) %}
    {% set is_only_label = all.labels.values() | selectattr('set_name', 'eq', own.name) | list | length == 1 %}
    {% set usual_delay = labelclock.clock_bounds(label, 'horizon').shortest / 100 %}
    {% for name, source in (of_set.items() | list)[1:] %}
        {% set delay = labelclock.duration_bounds(source.max_delay).shortest if source.max_delay else usual_delay %}
        {% do of_set.update({name: dict(source, max_delay_seconds=delay)}) %}
    {% endfor %}
    {% set scores = [] %}
    {% for name in declared.scores or (of_set if is_only_label else []) %}
        {% set source = labelclock.pick(of_set, name, declared.title ~ ': `scores`') %}
        {% if source.score or source.decision %}
            {% do scores.append(source) %}
        {% elif declared.scores %}
            {% do labelclock.refuse(declared.title ~ ' names the scores of ' ~ own.title ~ ', which has no `score` or `decision`. Declare one.') %}
        {% endif %}
    {% endfor %}

    {% set verdict = declared.verdict or labelclock.check_keys(declared.title, {}, labelclock.declaration_keys().verdict) %}
    {% set target = declared.proxy_for and labelclock.pick(all.labels, declared.proxy_for, declared.title ~ ': `proxy_for`') %}
    {% if (verdict.target or verdict.champion) and not verdict.metric %}
        {% do labelclock.refuse(verdict.title ~ ' lacks the `metric` that its target or champion is about. Write one, such as `metric: accuracy`.') %}
    {% elif verdict.metric not in [none, 'positive_rate'] and not scores %}
        {% do labelclock.refuse(declared.title ~ ' has `metric: ' ~ verdict.metric ~ '` but no score. Name it, such as `scores: ' ~ own.name ~ '`.') %}
    {% elif not verdict.evaluation_window.seconds or verdict.evaluation_window.seconds % 86400 %}
        {% do labelclock.refuse(verdict.title ~ ' needs an `evaluation_window` of one or more whole days or weeks, '
            ~ 'such as `evaluation_window: 14 days`.') %}
    {% elif target and (target.name == label.name or target.set_name != own.name) %}
        {% do labelclock.refuse(declared.title ~ ' cannot be a proxy for `' ~ target.name ~ '`. Name another label of the same `predictions`.') %}
    {% endif %}

    {% set interventions = [] %}
    {% for event in declared.interruptions if event.strategy != 'lost_follow_up' %}
        {% do interventions.append(labelclock.define_event(event.strategy, event, declared, all.feeds, own)) %}
    {% endfor %}

    {% set horizon = labelclock.clock_bounds(label, 'horizon').longest %}
    {% set step = [(86400, 'day'), (3600, 'hour'), (60, 'minute')] | selectattr(0, 'le', horizon / 3) | first or (1, 'second') %}
    {% do return(dict(verdict, **{
        'label_name': label.name,
        'prediction_set': own.name,
        'scores': scores,
        'further_scores': (of_set.values() | list)[1:],
        'is_graded': scores != [],
        'is_weighted': own.pass_probability is not none and not label.sources | selectattr('sees_withheld') | list,
        'metric': verdict.metric or ('accuracy' if scores | selectattr('decision') | list else 'roc_auc' if scores else 'positive_rate'),
        'evaluation_days': verdict.evaluation_window.seconds // 86400,
        'period': declared.period,
        'grains': ['overall'] + declared.grains + (['model_version'] if own.pass_probability else []),
        'ages': ([1, 7, 30] + declared.ages) | unique | list,
        'slices': own.slices | list,
        'clusterings': labelclock.define_clusterings(own),
        'interventions': interventions,
        'proxy_for': declared.proxy_for,
        'made_by': declared.protocol.get('made_by'),
        'silence': label.silence,
        'step_seconds': step[0],
        'step_unit': step[1],
        'grace_seconds': labelclock.clock_bounds(label, 'grace').longest,
    })) %}
{% endmacro %}


{% macro define_guardrail(name, declared, labels) %}
    {% set checked = labelclock.check_keys('guardrail `' ~ name ~ '`', declared, labelclock.declaration_keys().guardrail) %}
    {% set label = labelclock.pick(labels, checked.label, checked.title ~ ': `label`') %}
    {% set margins = [checked.max_rise, checked.max_fall] | select | map('float') | list %}
    {% if margins | length != 1 or margins[0] < 0 or (checked.metric == 'positive_rate' and margins[0] >= 1) %}
        {% do labelclock.refuse(checked.title ~ ' needs exactly one of `max_rise` and `max_fall`, of 0 or more. One point of a rate is 0.01.') %}
    {% elif checked.metric == 'mean_value' and not label.has_values %}
        {% do labelclock.refuse(checked.title ~ ' has `metric: mean_value`, but the feed of its label has no `value`. Declare it.') %}
    {% elif checked.denominator == 'given' and not label.given %}
        {% do labelclock.refuse(checked.title ~ ' has `denominator: given`, but the label `' ~ label.name
            ~ '` has no `given`. Remove `denominator`, or name a later step of a funnel.') %}
    {% endif %}
    {% do return(dict(checked, guardrail_name=name, label_name=label.name, margin=margins[0],
        harm=1 if checked.max_rise else -1,
        given_label=label.given.name if label.given and checked.denominator != 'all' else none)) %}
{% endmacro %}
