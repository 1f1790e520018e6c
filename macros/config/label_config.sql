{#- The labels as rows: one for each step of each bound label. A label without `given` has one step. -#}

{% macro get_step_settings(label) %}
    {% set clock, no_duration = label.clocks[-1], {'seconds': 0, 'months': 0} %}
    {% set horizon, grace = (no_duration, no_duration) if label.calendar else (clock.horizon[0], clock.grace[0]) %}
    {% set start = labelclock.sources_of(label, ['starts', 'touch']) | first or {} %}
    {% set wait, sharing = start.get('longest_wait', no_duration), label.sharing or {} %}
    {% set threshold = labelclock.parse_comparison(label.tally and label.tally.test) %}
    {% set event_sources = label.sources | rejectattr('role', 'eq', 'outcome') | list %}
    {% set outcome_sources = label.sources | selectattr('role', 'eq', 'outcome') | list %}
    {% set path_seconds = labelclock.longest_lead(label) + labelclock.clock_bounds(label, 'horizon').longest %}

    {#-
        A window ends at most path_seconds after its prediction. A change can affect predictions from dependency_seconds
        before it on, and a prediction needs outcomes from history_seconds before it on. Both are unbounded where a case
        takes the time of its first record, or where a composite event can open a window before its prediction.
    -#}
    {% set is_unbounded = labelclock.get_case_scope(label) is not none
        or (label.given and label.given.funnel_sources | selectattr('role', 'eq', 'composite') | list != []) %}
    {% set reads_past = is_unbounded or not label.recurs or 'lost_follow_up' in event_sources | map(attribute='role') %}
    {% set unbounded_seconds = 40000000000 %}

    {% set settings = {
        'label_key': label.label_key,
        'step_index': label.step_index,
        'attribution': label.credit,
        'sharing': sharing.get('kind'),
        'half_life_seconds': sharing.get('half_life'),
        'end_share': sharing.get('end_share'),
        'timezone': label.timezone,
        'gap_seconds': label.gap.seconds,
        'gap_months': label.gap.months,
        'gap_timezone': label.calendar.timezone if label.gap_counts_days else none,
        'default_horizon_seconds': horizon.seconds,
        'default_horizon_months': horizon.months,
        'default_grace_seconds': grace.seconds,
        'default_grace_months': grace.months,
        'default_clock_key': labelclock.get_clock_key(label, clock),
        'clock_slice': label.clock_slice,
        'start_type': start.get('role'),
        'wait_seconds': wait.seconds,
        'wait_months': wait.months,
        'silence': label.silence,
        'observable_when_withheld': label.observable_when_withheld,
        'has_withheld_outcomes': outcome_sources | selectattr('sees_withheld') | list != [],
        'needs_entity': label.needs_entity,
        'needs_times': label.needs_times,
        'outcomes_watched_since': outcome_sources | map(attribute='watched_since') | max,
        'events_watched_since': event_sources | map(attribute='watched_since') | max if event_sources else none,
        'overwritten_before': label.overwritten_before,
        'threshold_of': label.tally and label.tally.of,
        'threshold_limit': threshold.limit,
        'is_threshold_inclusive': threshold.is_inclusive,
        'minimum_count': labelclock.get_minimum_count(threshold) if label.tally and label.tally.of == 'count' else none,
        'hold_above': none if label.hold_above is none else '%.9f' % label.hold_above,
        'has_values': label.has_values,
        'held_from': label.hold and label.hold.held_from,
        'hold_reason': label.hold
            and ('suspected_gap' if label.hold.kind in ['arrival_gap', 'late_start', 'match_collapsed'] else 'feed_problem'),
        'path_seconds': path_seconds,
        'is_unbounded': true if is_unbounded else false,
        'dependency_seconds': unbounded_seconds if is_unbounded else path_seconds,
        'history_seconds': unbounded_seconds if reads_past else 0,
        'outages': [],
        'lost_ranges': label.lost_ranges,
        'opener_steps': label.openers | map(attribute='step') | list,
        'event_roles': [],
    } %}
    {% for source in label.sources %}
        {% do settings.event_roles.append(labelclock.get_evidence_role(source)) if source.role != 'outcome' %}
        {% for start, end in source.outages %}{% do settings.outages.append([start, end, source.role == 'outcome']) %}{% endfor %}
    {% endfor %}
    {% do return(settings) %}
{% endmacro %}


{% macro get_setting_types() %}
    {% set types = {'end_share': 'double', 'threshold_limit': 'amount', 'hold_above': 'amount'} %}
    {% for type, names in {
        'int': ['config_index', 'evaluation_index', 'set_index', 'step_index', 'step_count', 'gap_months', 'wait_months',
                'default_horizon_months', 'default_grace_months', 'watermark_index'],
        'text': ['label_name', 'label_key', 'definition_hash', 'attribution', 'sharing', 'timezone', 'gap_timezone',
                 'default_clock_key', 'clock_slice', 'start_type', 'silence', 'threshold_of', 'hold_reason'],
        'bigint': ['half_life_seconds', 'gap_seconds', 'default_horizon_seconds', 'default_grace_seconds', 'wait_seconds',
                   'minimum_count'],
        'boolean': ['observable_when_withheld', 'has_withheld_outcomes', 'needs_entity', 'needs_times',
                    'is_threshold_inclusive', 'has_values'],
        'timestamp': ['cutoff', 'watermark', 'outcomes_watched_since', 'events_watched_since', 'overwritten_before', 'held_from'],
    }.items() %}
        {% do types.update(dict.fromkeys(names, type)) %}
    {% endfor %}
    {% do return(types) %}
{% endmacro %}


{#-
    The configuration of bound `labels`. `steps` are its rows, and `sets` and `watermark_groups` what their indexes refer
    to. The other fields say which branches of SQL some label uses.
-#}
{% macro create_config(labels, load) %}
    {% set steps, sets, watermark_groups = [], {}, {} %}
    {% for label in labels %}
        {% set has_amendments = (label.set_name, label.set_revision) in load.amendments %}
        {% set set_key = [label.set_name, label.set_revision, label.cutoff if has_amendments else ''] | join(' ') %}
        {% set prediction_set = sets.setdefault(set_key, {
            'set_index': sets | length, 'set_name': label.set_name, 'set_revision': label.set_revision, 'cutoff': label.cutoff,
            'has_amendments': has_amendments,
        }) %}
        {% do prediction_set.update(cutoff=[prediction_set.cutoff, label.cutoff] | max) %}
        {% set evaluation_index = loop.index0 %}
        {% for step in (labelclock.funnel(label) if label.given else [label]) %}
            {% set group = watermark_groups.setdefault(step.funnel_sources | map(attribute='feed_name') | join('\n'), {
                'watermark_index': watermark_groups | length, 'feeds': step.funnel_sources,
            }) %}
            {% do steps.append(dict(step.settings,
                config_index=steps | length, evaluation_index=evaluation_index, set_index=prediction_set.set_index,
                watermark_index=group.watermark_index, step_count=label.step_index, label=step,
                label_name=label.name, definition_hash=label.definition_hash, cutoff=label.cutoff, watermark=step.watermark,
            )) %}
        {% endfor %}
    {% endfor %}

    {% set config = {
        'labels': labels, 'steps': steps, 'load': load, 'sets': sets.values() | list,
        'watermark_groups': watermark_groups.values() | list,
        'step_counts': steps | map(attribute='step_count') | unique | sort,
        'cutoffs': labels | map(attribute='cutoff') | unique | sort,
        'event_roles': steps | map(attribute='event_roles') | sum(start=[]) | unique | list,
        'has_openers': steps | selectattr('opener_steps') | list != [],
        'outage_count': (steps | map(attribute='outages') | map('length') | list + [0]) | max,
        'lost_range_count': (steps | map(attribute='lost_ranges') | map('length') | list + [0]) | max,
        'month_zones': [],
    } %}
    {% for name, setting in {
        'attributions': 'attribution', 'sharings': 'sharing', 'silences': 'silence', 'thresholds': 'threshold_of',
        'gap_zones': 'gap_timezone', 'clock_slices': 'clock_slice', 'calendar_clocks': 'default_clock_key',
    }.items() %}
        {% do config.update({name: steps | map(attribute=setting) | select | unique(case_sensitive=true) | list}) %}
    {% endfor %}
    {% for step in steps if step.timezone not in config.month_zones and (step.clock_slice
        or step.gap_months + step.wait_months + step.default_horizon_months + step.default_grace_months) %}
        {% do config.month_zones.append(step.timezone) %}
    {% endfor %}
    {% do return(config) %}
{% endmacro %}


{#- Outages, lost ranges and opener steps are short lists, so each of their positions has columns of its own. -#}
{% macro select_label_config(config, extra_types={}) -%}
    {%- set types, records = dict(labelclock.get_setting_types(), **extra_types), [] -%}
    {%- for step in config.steps -%}
        {%- set record = {} -%}
        {%- for index in range(config.outage_count) -%}
            {%- set outage = (step.outages[index:] + [[none, none, false]])[0] -%}
            {%- do record.update({
                'outage_from_' ~ index: outage[0], 'outage_until_' ~ index: outage[1], 'is_outcome_outage_' ~ index: outage[2],
            }) -%}
        {%- endfor -%}
        {%- for index in range(config.lost_range_count) -%}
            {%- set lost_range = (step.lost_ranges[index:] + [[none, none]])[0] -%}
            {%- do record.update({'lost_from_' ~ index: lost_range[0], 'lost_until_' ~ index: lost_range[1]}) -%}
        {%- endfor -%}
        {%- for index in (range(config.step_counts[-1]) if config.has_openers else []) -%}
            {%- do record.update({'is_opened_by_step_' ~ index: index in step.opener_steps}) -%}
        {%- endfor -%}
        {%- for name in record %}{% do types.update({name: 'boolean' if name.startswith('is_') else 'timestamp'}) %}{% endfor -%}
        {%- do records.append(dict(step, **record) if record else step) -%}
    {%- endfor -%}
    {{ labelclock.select_config(records, types) }}
{%- endmacro %}


{#- The smallest count that meets a threshold, such as 3 for `> 2`. -#}
{% macro get_minimum_count(threshold) %}
    {% do return(threshold.limit | float | round(0, 'ceil') | int if threshold.is_inclusive else threshold.limit | float | int + 1) %}
{% endmacro %}
