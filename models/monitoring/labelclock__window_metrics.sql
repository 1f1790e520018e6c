{{ config(alias='window_metrics') }}
{%- set monitoring = labelclock.monitoring() %}
{%- set targeted = dict(monitoring, monitors=dict(monitoring.monitors.items() | selectattr('1.target'))) %}
{%- set names = targeted.monitors.values() | map(attribute='metric') | unique | list or ['positive_rate'] %}

-- Only labels with a target have a window, and only the rows in it are measured.
with windows as (
    {{ labelclock.select_evaluation_windows(targeted) }}
),

settings as (
    {{ labelclock.monitor_settings(targeted) }}
),

subjects as (
    select
        {{ labelclock.columns_of('windows', ['group_key', 'label_name', 'max_age_days', 'window_days']) }},
        metric_groups.grain,
        metric_groups.model_version,
        settings.metric,
        metric_groups.weighted_reason is null as is_weighted,
        cast(windows.mature_rows as bigint) as mature_rows,
        cast(windows.usable_rows as bigint) as usable_rows,
        case
            when metric_groups.weighted_reason is null
                then {{ labelclock.ratio('windows.usable_weight', 'windows.total_weight') }}
            else {{ labelclock.ratio('windows.usable_rows', 'windows.mature_rows') }}
        end as coverage
    from windows
    inner join {{ ref('labelclock__metric_groups') }} as metric_groups on windows.group_key = metric_groups.group_key
    inner join settings on windows.label_name = settings.label_name
),

window_rows as (
    select
        subjects.group_key,
        {{ labelclock.columns_of('members', [
            'cluster_key', 'predicted_at', 'is_usable', 'label', 'score', 'decision', 'outcome_value',
        ] + labelclock.get_extra_cluster_columns(monitoring.clustering_count)) }},
        coalesce(case when subjects.is_weighted then members.pass_weight end, 1) as weight
    from ({{ labelclock.by_grain(targeted, labelclock.get_graded_rows(), ['overall', 'model_version']) }}) as members
    inner join subjects on members.group_key = subjects.group_key
    where
        members.is_mature and members.status <> 'ineligible'
        and {{ labelclock.get_age_days(labelclock.get_first_whole_day('members.predicted_at'), 'members.cutoff') }}
        <= subjects.max_age_days
        and not (subjects.is_weighted and {{ labelclock.is_stood_for() }})
),

spans as (
    select
        group_key,
        min(predicted_at) as evaluated_from,
        max(predicted_at) as evaluated_through
    from window_rows
    group by group_key
),

measured as (
    {{ labelclock.measure('window_rows', ['group_key'], names, true, monitoring.clustering_count) }}
)

{% set is_loss = 'subjects.metric in (' ~ labelclock.metrics_with('is_loss') ~ ')' -%}
select
    subjects.*,
    spans.evaluated_from,
    spans.evaluated_through,
    {{ labelclock.columns_of('measured', ['value', 'ci_low', 'ci_high', 'entities']) }},
    coalesce(measured.evaluated_rows, 0) as evaluated_rows,
    case when {{ is_loss }} then measured.highest else measured.lowest end as worst_case,
    case when {{ is_loss }} then measured.lowest else measured.highest end as best_case
from subjects
left join spans on subjects.group_key = spans.group_key
left join measured on {{ labelclock.equal_on('subjects', 'measured', ['group_key', 'metric']) }}
