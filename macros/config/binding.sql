{#-
    A bound label is a definition plus the facts that hold for all of its rows at one load and cutoff. A committed load
    fixes them, so they are queried once and enter the SQL as configuration.
-#}

{#- One bound label for each of `labels` and `cutoffs`. -#}
{% macro bind_labels(labels, cutoffs, load) %}
    {% set load_bound, feeds, bound = labelclock.bind_labels_to_load(labels, load), [], [] %}
    {% for label in load_bound %}{% do feeds.extend(label.funnel_sources) %}{% endfor %}
    {% for cutoff in cutoffs %}
        {% set watermarks = labelclock.read_watermarks(feeds, cutoff, load) %}
        {% for label in load_bound %}
            {% do bound.append(labelclock.bind_to_cutoff(label, cutoff, load, watermarks)) %}
        {% endfor %}
    {% endfor %}
    {% do return(bound) %}
{% endmacro %}


{% macro bind_labels_to_load(labels, load) %}
    {% set bound = [] %}
    {% for label in labels %}
        {% set key = [label.name, label.content_key, label.is_parent, load.load_id, load.get('calendars_from', load).load_id] %}
        {% do bound.append(labelclock.once(key | join(' '), labelclock.bind_to_load, label, load)) %}
    {% endfor %}
    {% do return(bound) %}
{% endmacro %}


{#- `label_key` names the label's rows in `evidence`. It changes with everything that they depend on but the ledgers' rows. -#}
{% macro bind_to_load(label, load) %}
    {% set given = label.given and labelclock.bind_labels_to_load([dict(label.given, is_parent=true)], load)[0] %}
    {% set calendar_version = labelclock.read_calendar_version(label, load) if label.calendar else {} %}
    {% set overwritten_feeds = label.sources | selectattr('role', 'eq', 'outcome') | selectattr('history', 'eq', 'latest') | list
        if label.late_news == 'ignore' else [] %}
    {% set first_loads = labelclock.read_watermarks(overwritten_feeds, load.loaded_at, load).values()
        | map(attribute='first_loaded_at') | select | list %}
    {% set has_events = label.sources | rejectattr('role', 'in', ['outcome', 'starts', 'touch']) | list != [] %}
    {% set needs_times = label.is_parent or has_events or label.tally is not none %}

    {% set bound = dict(label,
        given=given,
        funnel_sources=(given.funnel_sources if given else []) + label.sources,
        step_index=given.step_index + 1 if given else 1,
        cutoff=load.loaded_at,
        watermark=none,
        hold=labelclock.get_watermark_hold(label, load),
        lost_ranges=labelclock.list_lost_ranges(label, load),
        overwritten_before=first_loads | max if first_loads else none,
        calendar_stored_at=labelclock.time_text(calendar_version.stored_at) if calendar_version else none,
        needs_times=needs_times,
        label_key=local_md5([
            labelclock.get_evidence_version(), label.content_key, calendar_version.get('content_hash', ''),
            'times' if needs_times and label.credit != 'linked' else '',
            'parent' if label.is_parent and label.tally else '',
            given.label_key ~ (given.overwritten_before or '') if given else '',
            given.lost_ranges | map('join') | join if given and given.silence == 'positive' else '',
        ] | join(' '))[:12],
    ) %}
    {% do bound.update(settings=labelclock.get_step_settings(bound)) %}
    {% do return(bound) %}
{% endmacro %}


{#- Raise this when the same definition and ledgers give other evidence rows, so that they are built again. -#}
{% macro get_evidence_version() %}{% do return(1) %}{% endmacro %}


{#- A label's watermark is that of the slowest feed of its funnel, and never passes an open problem. -#}
{% macro bind_to_cutoff(label, cutoff, load, watermarks) %}
    {% set limits = [label.hold.held_from] if label.hold else [] %}
    {% for source in label.funnel_sources %}
        {% do limits.append(watermarks.get(source.feed_name, {}).get('through')) %}
    {% endfor %}
    {% do return(dict(label,
        cutoff=cutoff,
        watermark=none if none in limits else limits | min,
        given=label.given and labelclock.bind_to_cutoff(label.given, cutoff, load, watermarks),
    )) %}
{% endmacro %}


{% macro read_calendar_version(label, load) %}
    {% set calendar_load = load.get('calendars_from', load) %}
    {% set version = labelclock.once('calendar ' ~ label.calendar.key ~ calendar_load.load_id, labelclock.stored_calendar,
        labelclock.stored('calendar_days'), label.calendar, calendar_load) if load.load_id else {} %}
    {% if load.load_id and not version and flags.WHICH not in ['compile', 'generate'] and not labelclock.is_trial_run() %}
        {% do labelclock.refuse('label `' ~ label.name ~ '` uses the calendar `' ~ label.calendar.name
            ~ '`, which no load has stored as it is declared now. Select labelclock__loads too.') %}
    {% endif %}
    {% do return(version) %}
{% endmacro %}


{#- The start of a UTC day before which every prediction is mature under all bound `labels`. -#}
{% macro get_mature_before(labels) %}
    {% set limits = [] %}
    {% for label in labels %}
        {% do limits.append(labelclock.shift_time(label.watermark, -labelclock.get_longest_maturity(label)) if label.watermark else '1800-01-01') %}
    {% endfor %}
    {% do return((limits | min if limits else '1800-01-01')[:10] ~ ' 00:00:00.000000') %}
{% endmacro %}
