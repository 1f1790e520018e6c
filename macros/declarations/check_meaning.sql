{#- Checks that span several keys. -#}

{% macro check_feed(feed) %}
    {% if not feed.prediction_id and not feed.entity %}
        {% do labelclock.refuse(feed.title ~ ' needs `prediction_id` (the prediction that a row is about) or `entity` (its subject).') %}
    {% elif feed.observed_at == 'load_time' and feed.history != 'latest' %}
        {% do labelclock.refuse(feed.title ~ ' has `observed_at: load_time`, so it cannot say what was known before the first load. '
            ~ 'Write `history: latest`, or name the column that says when each version became known.') %}
    {% elif feed.deleted == 'retract' and feed.history != 'latest' %}
        {% do labelclock.refuse(feed.title ~ ' has `deleted: retract`, so it is no complete log. Write `history: latest`.') %}
    {% endif %}
{% endmacro %}


{% macro check_label(declared, label, prediction_set, feeds) %}
    {% set positive = label.sources[0].positive | map('lower') | list %}
    {% set negative = declared.negative | map('lower') | list %}
    {% set credit = '`credit: ' ~ declared.credit ~ '`' %}
    {% set legs = (label.clocks | map(attribute='horizon') | list + label.clocks | map(attribute='grace') | list) | sum(start=[]) %}
    {% set counts_days = legs | length > 2 * label.clocks | length or legs | selectattr('business_days') | list or legs | selectattr('rolls') | list %}

    {% if not declared.positive and not negative %}
        {% set problem = 'lists no outcome types. Write `positive: [...]`, `negative: [...]` or both.' %}
    {% elif positive | select('in', negative) | list %}
        {% set problem = 'lists `' ~ positive | select('in', negative) | first ~ '` under both `positive` and `negative`. Keep it in one.' %}
    {% elif label.silence == 'positive' and declared.credit not in ['linked', 'every'] %}
        {% set problem = 'has `silence: positive` with ' ~ credit
            ~ ', which would make a 1 of each prediction that got no credit. Write `credit: every`.' %}
    {% elif declared.credit == 'every' and positive and declared.recurs is none and not label.tally %}
        {% set problem = 'lacks `recurs`, which ' ~ credit ~ ' needs. Write `recurs: true` if a positive can happen again '
            ~ '(a purchase), or `recurs: false` if not (a cancellation).' %}
    {% elif declared.eligible_after_cure and not (negative or label.sources[0].value_test or declared.recurs) %}
        {% set problem = 'has `eligible_after_cure`, but no outcome can be a cure. Write `negative: [...]`, or a `threshold` of `value`.' %}
    {% elif (declared.half_life and declared.credit != 'time_decay') or (declared.end_share is not none and declared.credit != 'position') %}
        {% set problem = 'has a key that ' ~ credit ~ ' does not use. `half_life` is for time_decay, and `end_share` for position.' %}
    {% elif not label.calendar and counts_days %}
        {% set problem = 'counts business days, legs or `roll`, which need a calendar. Write `calendar:` with a name from labelclock_calendars.' %}
    {% elif not label.calendar and label.clocks | length == 1 and labelclock.window_can_be_empty(label.gap, legs[0]) %}
        {% set problem = 'can have an empty window. Write a `horizon` that is longer than the `gap`, and than 0.' %}
    {% endif %}
    {% if problem is defined %}{% do labelclock.refuse(declared.title ~ ' ' ~ problem) %}{% endif %}

    {% for name in declared.outcomes %}
        {% do labelclock.check_outcome_feed(declared, positive + negative, prediction_set, feeds[name]) %}
    {% endfor %}
{% endmacro %}


{% macro check_outcome_feed(declared, types, prediction_set, feed) %}
    {% set credit = '`credit: ' ~ declared.credit ~ '`' %}
    {% if not feed.type and feed.name | trim | lower not in types %}
        {% set problem = 'lists types under `positive` or `negative` that cannot occur: ' ~ feed.title
            ~ ' has no `type`, so all its rows have the type `' ~ feed.name ~ '`. List that, or declare `type` on the feed.' %}
    {% elif declared.credit == 'linked' and not feed.prediction_id %}
        {% set problem = 'has ' ~ credit ~ ', but ' ~ feed.title
            ~ ' has no `prediction_id`. Declare it, or match on `entity` with every, last or first.' %}
    {% elif declared.credit != 'linked' and (not feed.entity or feed.entity | length != prediction_set.entity | length) %}
        {% set problem = 'has ' ~ credit ~ ', which pairs the `entity` columns by position, but ' ~ prediction_set.title ~ ' has '
            ~ prediction_set.entity | length ~ ' and ' ~ feed.title ~ ' has ' ~ feed.entity | length ~ '. Give both the same parts.' %}
    {% elif declared.gap is none and not declared.given and (prediction_set.model, prediction_set.source) == (feed.model, feed.source) %}
        {% set problem = 'lacks `gap`. Its set and feed read one relation, so an event could predict itself. '
            ~ 'Write `gap: 1 second`, or `gap: 0 seconds` if no row is in both.' %}
    {% elif declared.threshold and declared.threshold.of != 'count' and not feed.value %}
        {% set problem = 'has a `threshold` on values, but ' ~ feed.title ~ ' has no `value`. Declare it.' %}
    {% endif %}
    {% if problem is defined %}{% do labelclock.refuse(declared.title ~ ' ' ~ problem) %}{% endif %}
{% endmacro %}


{% macro check_window_keys(declared, label, prediction_set) %}
    {% set horizons = label.clocks | map(attribute='horizon') | list %}
    {% set legs = (horizons + label.clocks | map(attribute='grace') | list) | sum(start=[]) %}
    {% set with_cases = label.sources | selectattr('has_cases') | list %}
    {% set cuts_after_credit = labelclock.sources_of(label, ['while_on_treatment']) | selectattr('caused_by_outcome') | list %}

    {% if label.calendar and legs | map(attribute='seconds') | reject('divisibleby', 86400) | list %}
        {% set problem = 'has a `calendar`, so its `horizon` and `grace` count whole local days. Write them in days or longer units.' %}
    {% elif declared.roll | length > 1 and horizons | map('length') | reject('eq', declared.roll | length) | list %}
        {% set problem = 'has a `roll` list that is not as long as its `horizon`. Write one flag for each leg, or one for all.' %}
    {% elif (label.calendar or label.clocks | length > 1) and labelclock.duration_bounds(label.gap).longest
        - (86400 if labelclock.does_gap_count_days(label) else 0)
        >= [labelclock.clock_bounds(label, 'horizon').shortest, 1 if label.calendar else 0] | max %}
        {% set problem = 'can have an empty window. Write a `horizon` that is longer than the `gap`, and than 0.' %}
    {% elif declared.grace.by not in [none, label.clock_slice] %}
        {% set problem = 'chooses its `horizon` and its `grace` by different slices. Choose both by one.' %}
    {% elif label.clock_slice and label.clock_slice not in prediction_set.slices %}
        {% set problem = 'chooses its clock by the slice `' ~ label.clock_slice[6:] ~ '`, which ' ~ prediction_set.title
            ~ ' lacks. Add it to `slices` there, or give one `horizon` and `grace` for all rows.' %}
    {% elif declared.touch and (declared.given or declared.starts) %}
        {% set problem = 'has `touch` beside `given` or `starts`, which would both set its window. Keep one.' %}
    {% elif label.tally and not label.recurs %}
        {% set problem = 'has `recurs: false`, but its `threshold` adds up outcomes that recur. Remove `recurs`.' %}
    {% elif label.sharing and (label.tally or labelclock.sources_of(label, ['composite'])) %}
        {% set problem = 'shares credit, so it is 1 exactly where its share is above 0. A threshold on a count or sum, or a composite '
            ~ 'event, would break that. Write `credit: every`.' %}
    {% elif cuts_after_credit and (label.tally or label.sharing) %}
        {% set problem = 'ends its window at an event that the outcome can cause, so its totals would depend on themselves. '
            ~ 'Write `strategy: hypothetical`, or drop the threshold or the shared credit.' %}
    {% elif label.precedence and with_cases | length != declared.outcomes | length and (with_cases or label.credit != 'linked') %}
        {% set problem = 'has `precedence`, which settles between records of one case. Declare `case_id` on each of its feeds.' %}
    {% elif label.sources | length > 20 %}
        {% set problem = 'uses more than 20 feeds and events. Put those of one strategy into one feed.' %}
    {% endif %}
    {% if problem is defined %}{% do labelclock.refuse(declared.title ~ ' ' ~ problem) %}{% endif %}
{% endmacro %}


{% macro window_can_be_empty(gap, horizon) %}
    {% if gap.months and horizon.months %}
        {% do return(gap.months >= horizon.months) %}
    {% endif %}
    {% do return(labelclock.duration_bounds(gap).longest >= labelclock.duration_bounds(horizon).shortest) %}
{% endmacro %}
