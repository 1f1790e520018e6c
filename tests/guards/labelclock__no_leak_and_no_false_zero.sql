-- Two guards that share one pass over the labels: none rests on data from after the cutoff, and no open case is a 0.
-- depends_on: {{ labelclock.stored('labels') }}
{%- set run_context, query = labelclock.get_run_context(), labelclock.create_query() %}
{%- set labels = labelclock.bind_to_run(run_context) %}

{% call labelclock.register_guard() %}
{% if labels %}
{%- set checked = labelclock.add_guard_inputs(query, labels, run_context) %}
{%- set zones = checked.month_zones %}
with {{ labelclock.render_steps(query) }},

clocked as {{ labelclock.hint_inline() }}(
    select
        actual_labels.*,
        {{ labelclock.columns_of('settings', [
            'attribution', 'silence', 'needs_entity', 'observable_when_withheld', 'has_withheld_outcomes', 'has_fixed_window',
            'has_path', 'has_openers', 'has_exact_rivals', 'ignores_late_outcomes', 'threshold_of', 'watermark',
            'outcomes_watched_since', 'gap_error_seconds', 'path_seconds', 'timezone', 'default_grace_seconds',
            'default_grace_months',
        ]) }},
        {{ labelclock.add_duration_columns('predicted_at', 'gap', zones) }} as opens_at,
        {{ labelclock.add_duration_columns('predicted_at', 'default_horizon', zones) }} as fixed_end
    from actual_labels
    inner join settings on actual_labels.evaluation_index = settings.evaluation_index
),

-- A window that depends on events is taken as it is shown here, and checked in clocks_and_stops_hold.
windows as {{ labelclock.hint_inline() }}(
    select
        {{ labelclock.columns_of('clocked', [
            'evaluation_index', 'label_name', 'prediction_id', 'entity', 'predicted_at', 'reason', 'label',
            'provisional_label', 'is_mature', 'is_checked', 'attribution', 'silence', 'needs_entity',
            'observable_when_withheld', 'has_withheld_outcomes', 'has_path', 'has_openers', 'has_exact_rivals',
            'ignores_late_outcomes', 'threshold_of', 'watermark', 'outcomes_watched_since', 'gap_error_seconds',
            'path_seconds', 'opens_at',
        ]) }},
        case when clocked.has_fixed_window then clocked.opens_at else clocked.window_start end as window_start,
        case when clocked.has_fixed_window then clocked.fixed_end else clocked.window_end end as window_end,
        case
            when clocked.has_fixed_window then {{ labelclock.add_duration_columns('fixed_end', 'default_grace', zones) }}
            else clocked.matures_at
        end as matures_at
    from clocked
),

expected as (
    {{ labelclock.select_expected_evidence('windows', checked) }}
),

composite_events as (
    {% if 'composite' in checked.event_roles %}
    select * from ({{ labelclock.select_first_events(checked) }}) as events
    where role = 'composite'
    {% else %}
    {{ labelclock.no_rows({'evaluation_index': 'int', 'prediction_id': 'text', 'event_at': 'timestamp'}) }}
    {% endif %}
),

first_positives as (
    select
        live_outcomes.evaluation_index,
        live_outcomes.match_key,
        min(live_outcomes.occurred_at) as occurred_at
    from live_outcomes
    inner join settings on live_outcomes.evaluation_index = settings.evaluation_index
    where
        settings.excludes_prior_positives and live_outcomes.role = 'outcome'
        and live_outcomes.is_positive and live_outcomes.is_only_record
        and (
            not settings.ignores_late_outcomes or live_outcomes.first_known_at
            <= {{ labelclock.add_interval('occurred_at', 'shortest_grace_seconds', 'second') }}
        )
    group by live_outcomes.evaluation_index, live_outcomes.match_key
),

barred as (
    select
        labels.evaluation_index,
        predictions.prediction_id,
        predictions.is_eligible
    from ({{ labelclock.select_predictions_at_cutoff(
        checked, ['prediction_id', 'is_eligible'], '(is_withheld or not is_eligible)'
    ) }}) as predictions
    inner join ({{ labelclock.select_config(
        checked.steps | selectattr('step_index', 'eq', 1) | list, {'evaluation_index': 'int', 'set_index': 'int'}
    ) }}) as labels on predictions.set_index = labels.set_index
),

{% set is_complete = 'coalesce(windows.matures_at <= windows.watermark, false)' %}
{% set row_keys = ['evaluation_index', 'prediction_id'] %}
problems as (
    select
        windows.label_name,
        windows.prediction_id,
        case
            when windows.predicted_at > {{ labelclock.time_literal(run_context.load.cutoff) }}
                then 'leak: it was predicted after the cutoff'
            when windows.label = 0 and not {{ is_complete }}
                then 'false zero: the feed was not watched through its maturity'
            when windows.is_mature and not {{ is_complete }}
                then 'leak: it is called mature, but the feed was not watched that far by the cutoff'
            when
                windows.label = 1
                and not coalesce(
                    expected.may_be_confirmed_positive or composite_events.event_at < windows.window_end, false
                )
                and (windows.silence <> 'positive' or not {{ is_complete }} or expected.must_be_negative)
                then 'leak: it is a 1, but no confirmed positive for it was known at the cutoff'
            when
                windows.label is null and windows.provisional_label = 1
                and not coalesce(expected.may_be_positive, false)
                then 'leak: it is a provisional 1, but no positive for it was known at the cutoff'
            when
                windows.label is null and windows.provisional_label = 0
                and not coalesce(expected.may_be_negative, false)
                then 'leak: it is a provisional 0, but no negative for it was known at the cutoff'
            when coalesce(windows.label, 1) = 1
                then null
            when
                expected.must_be_positive or first_positives.occurred_at
                < {{ labelclock.add_interval('opens_at', '-gap_error_seconds', 'second') }}
                then 'false zero: a positive for it was live at the cutoff'
            when
                not barred.is_eligible or (
                    barred.is_eligible and not windows.observable_when_withheld
                    and not coalesce(windows.has_withheld_outcomes and expected.may_be_confirmed_negative, false)
                )
                then 'false zero: it is ineligible or withheld'
            when
                {{ labelclock.add_interval('opens_at', 'gap_error_seconds', 'second') }}
                < windows.outcomes_watched_since or (windows.needs_entity and windows.entity is null)
                then 'false zero: nobody watched its window'
            when expected.may_be_confirmed_negative
                then null
            when expected.must_be_negative
                then 'false zero: its negative was only provisional at the cutoff'
            when windows.silence <> 'negative'
                then 'false zero: no negative for it was known at the cutoff, and silence does not mean one'
        end as problem
    from windows
    left join expected on {{ labelclock.equal_on('windows', 'expected', row_keys) }}
    left join composite_events on {{ labelclock.equal_on('windows', 'composite_events', row_keys) }}
    left join barred on {{ labelclock.equal_on('windows', 'barred', row_keys) }}
    left join first_positives
        on
            windows.evaluation_index = first_positives.evaluation_index
            and first_positives.match_key
            = case when windows.attribution = 'linked' then windows.prediction_id else windows.entity end
    where windows.is_checked and {{ "windows.reason not like 'earlier_step%'" if checked.step_counts != [1] else 'true' }}
)

select * from problems
where problem is not null
{% else %}
{{ labelclock.no_rows({'problem': 'text'}) }}
{% endif %}
{% endcall %}
