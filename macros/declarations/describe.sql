{#- A label's protocol in words, from its declarations. -#}

{% macro describe_label(label, declared, prediction_set) %}
    {% set protocol = declared.protocol %}
    {% set longest = labelclock.longest_lead(label) + labelclock.clock_bounds(label, 'horizon').longest %}
    {% set interruptions = [] %}
    {% for event in declared.interruptions %}
        {% do interruptions.append(labelclock.describe_event(event) ~ ': ' ~ event.strategy
            ~ (', unless it follows a positive' if event.caused_by_outcome and event.strategy not in ['composite', 'treatment_policy'] else '')) %}
    {% endfor %}

    {% do return({
        'label_name': label.name,
        'purpose': protocol.get('purpose'),
        'decision': protocol.get('decision'),
        'population': labelclock.join_given([
            'predictions of ' ~ label.set_name,
            prediction_set.where and 'where ' ~ prediction_set.where,
            prediction_set.eligible and 'eligible if ' ~ prediction_set.eligible,
            not label.recurs and ('with no uncured positive' if label.has_cures else 'with no earlier positive'),
            prediction_set.withheld and not label.observable_when_withheld and 'withheld if ' ~ prediction_set.withheld,
        ]),
        'variable': labelclock.join_given([
            label.given and 'given ' ~ label.given.name,
            declared.positive and '1 for ' ~ declared.positive | join(' or '),
            declared.threshold and declared.threshold.of ~ ' ' ~ labelclock.define_threshold(declared.threshold).test,
            declared.provisional and 'open for ' ~ declared.provisional | join(' or '),
            declared.negative and '0 for ' ~ declared.negative | join(' or '),
            'from ' ~ declared.outcomes | join(' over ' if label.precedence else ' and '),
            'silence is ' ~ label.silence,
        ]),
        'made_by': protocol.get('made_by'),
        'intercurrent_events': labelclock.join_given(interruptions) or 'none declared',
        'open_cases': 'excluded' if label.hold_above is none else 'the day is held above a share of ' ~ label.hold_above,
        'summary': protocol.get('summary') or 'positive rate of the usable rows',
        'clock': labelclock.describe_clock(label, declared),
        'credit': labelclock.join_given([
            declared.credit,
            declared.half_life and 'half-life ' ~ labelclock.describe_legs([declared.half_life]),
            (label.sharing or {}).get('end_share') and label.sharing.end_share ~ ' to each end',
        ]),
        'speed_class': protocol.get('speed') or ('immediate' if longest <= 300 else 'session' if longest <= 86400 else 'delayed'),
        'owner': protocol.get('owner'),
        'definition_hash': label.definition_hash,
    }) %}
{% endmacro %}


{% macro describe_clock(label, declared) %}
    {% set parts = [] %}
    {% for clock in label.clocks %}
        {% do parts.append((label.clock_slice[6:] ~ ' = ' ~ clock.when ~ ': ' if clock.when is not none else 'otherwise: ' if label.clock_slice else '')
            ~ labelclock.describe_legs(clock.horizon) ~ ', grace ' ~ labelclock.describe_legs(clock.grace)) %}
    {% endfor %}
    {% for event in [declared.starts, declared.touch] if event %}
        {% do parts.append('from ' ~ labelclock.describe_event(event) ~ ' within ' ~ labelclock.describe_legs([event.longest_wait])) %}
    {% endfor %}
    {% do return(labelclock.join_given(parts + [
        declared.gap and 'gap ' ~ labelclock.describe_legs([declared.gap]),
        label.calendar and 'calendar ' ~ label.calendar.name,
        declared.preset and 'preset ' ~ declared.preset,
        label.late_news == 'ignore' and 'late news is ignored',
    ])) %}
{% endmacro %}


{% macro describe_legs(legs) %}
    {% set words = [] %}
    {% for leg in legs %}
        {% set counts = [(leg.get('business_days'), 'business day'), (leg.months, 'month')] %}
        {% for seconds, unit in [(86400, 'day'), (3600, 'hour'), (60, 'minute'), (1, 'second')] if leg.seconds % seconds == 0 %}
            {% do counts.append((leg.seconds // seconds, unit)) %}
        {% endfor %}
        {% set count, unit = counts | selectattr(0) | first or (0, 'day') %}
        {% do words.append(count ~ ' ' ~ unit ~ ('s' if count != 1 else '') ~ (' (rolled)' if leg.get('rolls') else '')) %}
    {% endfor %}
    {% do return(words | join(' + ')) %}
{% endmacro %}


{% macro describe_event(event) %}{% do return(event.outcomes ~ (' (' ~ event.types | join(', ') ~ ')' if event.types else '')) %}{% endmacro %}


{% macro join_given(parts) %}{% do return(parts | select | join('; ')) %}{% endmacro %}
