{#-
    What the guards compare: the rows of `labels`, and what the ledgers held at the cutoff. They read the configuration rows,
    but call nothing of the evaluator, so that a fault in it cannot vouch for itself.
-#}

{#- Adds the steps `settings`, `actual_labels` and `live_outcomes` for `labels`. -#}
{% macro add_guard_inputs(query, labels, run_context, extra_columns=[]) %}
    {% set config = labelclock.create_config(labels, run_context.load) %}
    {% set sources, scope = labelclock.create_source_config(config), labelclock.get_guard_scope(run_context) %}
    {% do labelclock.steer_planner() if flags.WHICH in ['build', 'test', 'retry'] %}
    {% do labelclock.add_step(query, 'settings', labelclock.select_guard_settings(config)) %}
    {% set actual_labels %}
    select
        evaluation_index, labels.label_name, prediction_id, entity, predicted_at, window_start, window_end, matures_at, reason, label,
        {{ (['provisional_label', 'is_mature'] + extra_columns) | join(', ') }}, {{ 'true as ' if scope.is_full }}is_checked
    from {{ labelclock.stored('labels') }} as labels
    inner join settings on labels.label_name = settings.label_name
    {%- if not scope.is_full %}
    inner join ({{ labelclock.select_scope(scope, config, sources) }}) as scope on prediction_id = scope_id and set_index = scope_index
    {%- endif %}
    {% endset %}
    {% do labelclock.add_step(query, 'actual_labels', actual_labels, is_shared=not scope.is_full or labelclock.prefers_stored_steps() or config.step_counts != [1]) %}
    {% do labelclock.add_step(query, 'live_outcomes', labelclock.select_live_outcomes(sources, run_context.load, scope), is_shared=true) %}
    {% do return(config) %}
{% endmacro %}


{% macro has_fixed_window(label) %}
    {% do return(not (label.given or label.calendar or label.clock_slice
        or label.sources | selectattr('role', 'in', ['starts', 'touch', 'while_on_treatment']) | list)) %}
{% endmacro %}


{% macro select_guard_settings(config) -%}
    {%- set records = [] -%}
    {%- for settings in config.steps if settings.step_index == settings.step_count -%}
        {%- set label = settings.label -%}
        {%- set is_fixed = labelclock.has_fixed_window(label) -%}
        {%- set has_months = settings.gap_months + settings.default_horizon_months > 0 -%}
        {%- set grace_seconds = labelclock.clock_bounds(label, 'grace').shortest -%}
        {%- do records.append(dict(settings,
            given_name=label.given and label.given.name,
            has_fixed_window=is_fixed,
            has_path=label.step_index > 1 or settings.start_type == 'touch',
            has_openers=label.openers != [],
            has_exact_rivals=not label.openers and (label.credit == 'every' or (is_fixed and not has_months)),
            is_cut_after_attribution=label.credit == 'first' and 'while_on_treatment_if_caused' in settings.event_roles,
            ignores_late_outcomes=label.late_news == 'ignore',
            excludes_prior_positives=not label.recurs and not label.has_cures,
            gap_error_seconds=93600 if label.gap_counts_days else 0,
            shortest_grace_seconds=grace_seconds,
            shortest_seconds=labelclock.clock_bounds(label, 'horizon').shortest + grace_seconds,
        )) -%}
    {%- endfor -%}
    {%- set types = {} -%}
    {%- for type, names in {
        'int': ['evaluation_index', 'set_index', 'gap_months', 'default_horizon_months', 'default_grace_months'],
        'text': ['label_name', 'given_name', 'attribution', 'silence', 'timezone', 'start_type', 'threshold_of'],
        'bigint': ['gap_seconds', 'default_horizon_seconds', 'default_grace_seconds', 'gap_error_seconds', 'shortest_grace_seconds',
                   'shortest_seconds', 'path_seconds'],
        'timestamp': ['watermark', 'outcomes_watched_since'],
        'boolean': ['needs_entity', 'observable_when_withheld', 'has_withheld_outcomes', 'has_fixed_window', 'has_path', 'has_openers',
                    'has_exact_rivals', 'is_cut_after_attribution', 'ignores_late_outcomes', 'excludes_prior_positives'],
    }.items() -%}
        {%- do types.update(dict.fromkeys(names, type)) -%}
    {%- endfor -%}
    {{ labelclock.select_config(records, types) }}
{%- endmacro %}


{#- Each label's outcomes and events. A record `is_only_record` if no other record of its case could overrule it. -#}
{% macro select_live_outcomes(sources, load, scope) -%}
{%- set cutoff, versions = labelclock.time_literal(load.cutoff), labelclock.select_outcome_versions(sources.feeds, load) -%}
select
    evaluation_index, role, is_linked, match_key, occurred_at, first_known_at, is_positive, is_confirmed,
    {{ 'case_key is null or count(*) over (partition by evaluation_index, role, match_key, case_key) = 1' if sources.has_cases else 'true' }}
        as is_only_record
from (
    select
        evaluation_index, role, occurred_at, first_known_at,
        attribution = 'linked' as is_linked,
        case when attribution = 'linked' then prediction_id else entity end as match_key,
        case case_scope when 'prediction' then '' when 'case_id' then case_id end as case_key,
        type_class <> 'negative' as is_positive,
        state = 'confirmed' and (type_class = 'negative' or (type_class = 'positive' and (value_limit is null or value is not null))) as is_confirmed
    from (
        select
            versions.*,
            row_number() over (partition by feed_index, outcome_id order by {{ labelclock.version_order() }}) as recency,
            min(known_at) over (
                partition by feed_index, outcome_id order by {{ labelclock.version_order() }} rows between unbounded preceding and unbounded following
            ) as first_known_at
        from ({{ versions }}) as versions
        where known_at <= {{ cutoff }}
        {%- if not scope.is_full %} and outcome_id in (
            select outcome_id from ({{ versions }}) as versions where prediction_id in (select prediction_id from actual_labels)
            {%- if sources.records | rejectattr('attribution', 'eq', 'linked') | list %}
            union all
            select outcome_id from ({{ versions }}) as versions where entity in (select entity from actual_labels)
            {%- endif %}
        )
        {%- endif %}
    ) as known
    inner join ({{ labelclock.select_source_config(dict(sources, records=sources.records | rejectattr('role', 'eq', 'prior') | list)) }}) as sources
        on known.feed_index = sources.feed_index and known.type = coalesce(sources.lower_type, known.type)
    where recency = 1 and state <> 'retracted' and occurred_at <= {{ cutoff }}
        and (type_class = 'negative' or coalesce(value > value_limit or (value = value_limit and is_value_limit_inclusive), true))
) as records
{%- endmacro %}


{#- The first confirmed event of each role for each row of `actual_labels`. An entity's event must not precede the prediction, unless follow-up ended. -#}
{% macro select_first_events(config) -%}
{%- set is_timeless = "(is_linked or role like 'lost_follow_up%')" -%}
select evaluation_index, prediction_id, role, min(event_at) as event_at
from (
    {%- for key in ['prediction_id', 'entity'] %}
    select actual_labels.evaluation_index, prediction_id, role, event_at
    from actual_labels
    inner join (
        select evaluation_index, match_key, role, min(occurred_at) as event_at
        from live_outcomes
        where role <> 'outcome' and is_confirmed and {{ is_timeless }} and {{ 'not ' if key == 'entity' }}is_linked
        group by evaluation_index, match_key, role
    ) as events on actual_labels.evaluation_index = events.evaluation_index and actual_labels.{{ key }} = events.match_key
    union all
    {%- endfor %}
    select
        evaluation_index, prediction_id, role,
        min(event_at) over (partition by evaluation_index, role, entity order by point_at desc, event_at nulls last rows unbounded preceding)
    from (
        select actual_labels.evaluation_index, role, entity, predicted_at as point_at, prediction_id, {{ labelclock.null_of('timestamp') }} as event_at
        from actual_labels
        inner join (
            select distinct evaluation_index, role, match_key from live_outcomes where role <> 'outcome' and not {{ is_timeless }}
        ) as entities on actual_labels.evaluation_index = entities.evaluation_index and actual_labels.entity = entities.match_key
        union all
        select evaluation_index, role, match_key, occurred_at, null, occurred_at
        from live_outcomes
        where role <> 'outcome' and is_confirmed and not {{ is_timeless }}
    ) as points
) as events
where prediction_id is not null and event_at is not null
group by evaluation_index, prediction_id, role
{%- endmacro %}
