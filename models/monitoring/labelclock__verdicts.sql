{{ config(alias='verdicts') }}
{%- set rules = labelclock.verdict_rules() %}

with settings as (
    {{ labelclock.monitor_settings(labelclock.monitoring()) }}
),

-- A label with a target takes its figures from the evaluation window, and any other from all mature rows.
-- A group whose weights cannot be trusted has none, since its unweighted value would stand beside weighted ones.
estimates as (
    select
        {{ labelclock.columns_of('metrics', ['label_name', 'grain', 'model_version', 'metric', 'reason', 'cutoff']) }},
        {%- for name in ['value', 'coverage', 'worst_case', 'best_case', 'ci_low', 'ci_high'] %}
        case
            {%- if name != 'coverage' %}
            when metrics.reason = 'score_is_no_probability' then null
            when metrics.weighted_reason <> 'no_pass_probability' then null
            {%- endif %}
            when windows.label_name is not null then windows.{{ name }}
            when metrics.weighted_reason is null then metrics.weighted_{{ name }}
            else metrics.{{ name }}
        end as {{ name }},
        {%- endfor %}
        {%- for name in ['mature_rows', 'usable_rows', 'evaluated_rows', 'entities'] %}
        coalesce(windows.{{ name }}, metrics.{{ name }}) as {{ name }},
        {%- endfor %}
        coalesce(windows.evaluated_rows, metrics.evaluated_rows) as sample_size,
        {{ labelclock.columns_of('windows', ['window_days', 'evaluated_from', 'evaluated_through']) }},
        metrics.weighted_reason is null as is_weighted,
        metrics.weighted_reason,
        {{ labelclock.columns_of('settings', [
            'prediction_set', 'target', 'champion', 'min_coverage', 'min_maturity', 'min_rows', 'planned_rows',
            'evaluation_days',
        ]) }},
        metrics.eligible_rows,
        metrics.mature_rows as all_mature_rows,
        {{ labelclock.ratio('metrics.mature_rows', 'metrics.eligible_rows') }} as maturity,
        coalesce(metrics.model_version, settings.prediction_set) as version_name,
        case when metrics.metric in ({{ labelclock.metrics_with('is_loss') }}) then -1 else 1 end as better
    from {{ ref('labelclock__model_metrics') }} as metrics
    inner join settings on metrics.label_name = settings.label_name and metrics.metric = settings.metric
    left join {{ ref('labelclock__window_metrics') }} as windows
        on
            {{ labelclock.equal_on('metrics', 'windows', ['label_name', 'grain']) }}
            and coalesce(metrics.model_version, '') = coalesce(windows.model_version, '')
    where metrics.grain in ('overall', 'model_version')
),

subjects as (
    {{ labelclock.add_anytime_intervals('estimates') }}
),

holdouts as (
    select
        label_name,
        grain,
        coalesce(model_version, '') as version_key,
        weighted_reason,
        cast(let_through_rows as bigint) as holdout_rows,
        cast(least({{ labelclock.get_min_holdout_rows() }}, drawn_rows) as bigint) as needed_holdout_rows,
        cast(round(coalesce(weight_sum, 0)) as bigint) as represented_rows
    from {{ ref('labelclock__metric_groups') }}
    where grain in ('overall', 'model_version') and weighted_reason <> 'no_pass_probability'
),

-- A guardrail on one label stops the version on every label of its set.
guardrails as (
    select
        subjects.label_name,
        subjects.grain,
        subjects.version_name,
        {%- for status, name, words in [
            ('breached', 'breached', ' is breached. '), ('not_yet_known', 'unknown_guardrail', ' is not yet known. '),
        ] %}
        min(case
            when declared.status = '{{ status }}' then declared.guardrail_name || '{{ words }}' || declared.explanation
        end) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ ref('labelclock__guardrails') }} as declared
    inner join settings on declared.label_name = settings.label_name
    inner join subjects on settings.prediction_set = subjects.prediction_set
    where
        case
            when subjects.grain = 'overall' then not declared.is_stopped
            else declared.model_version = subjects.version_name
        end
    group by subjects.label_name, subjects.grain, subjects.version_name
),

-- With `better` as a factor, more is better for every metric.
{%- set ci = 'subjects.better * subjects.anytime_low, subjects.better * subjects.anytime_high' %}
{%- set target = 'subjects.better * subjects.target' %}
{%- set gain = 'subjects.better * versus.ci_low, subjects.better * versus.ci_high' %}
{%- set gain_bounds = 'subjects.better * versus.lowest_difference, subjects.better * versus.highest_difference' %}
{%- set is_bounded = 'versus.lowest_difference + versus.highest_difference is not null' %}
facts as (
    select
        subjects.*,
        coalesce(subjects.reason, 'undefined_in_window') as metric_reason,
        guardrails.breached,
        guardrails.unknown_guardrail,
        cast(subjects.evaluated_from as date) as first_day,
        cast(subjects.evaluated_through as date) as last_day,
        versus.basis,
        versus.reason as comparison_reason,
        coalesce(subjects.model_version = subjects.champion, false) as is_champion,
        {{ labelclock.columns_of('holdouts', ['holdout_rows', 'needed_holdout_rows', 'represented_rows']) }},
        champions.weighted_reason as champion_weighted_reason,
        champions.holdout_rows as champion_holdout_rows,
        champions.needed_holdout_rows as champion_needed_holdout_rows,
        case when holdouts.label_name is null and champions.label_name is null then versus.difference end as difference,
        versus.ci_low as difference_low,
        versus.ci_high as difference_high,
        least(versus.usable_rows, versus.champion_usable_rows) as compared_rows,
        versus.model_version is not null as is_challenger,
        least({{ ci }}) >= {{ target }} or greatest({{ ci }}) < {{ target }} as is_clear_of_target,
        coalesce(
            least({{ ci }}) >= {{ target }} and subjects.better * subjects.worst_case >= {{ target }}, false
        ) as meets_target,
        greatest({{ ci }}) < {{ target }} and subjects.better * subjects.best_case < {{ target }} as misses_target,
        least({{ gain }}) > 0 or greatest({{ gain }}) <= 0 as is_clear_of_champion,
        {{ is_bounded }} and least({{ gain }}, {{ gain_bounds }}) > 0 as wins,
        {{ is_bounded }} and greatest({{ gain }}, {{ gain_bounds }}) <= 0 as loses
    from subjects
    left join guardrails
        on {{ labelclock.equal_on('subjects', 'guardrails', ['label_name', 'grain', 'version_name']) }}
    left join {{ ref('labelclock__comparisons') }} as versus
        on
            subjects.label_name = versus.label_name and subjects.version_name = versus.model_version
            and subjects.grain = 'model_version' and versus.guardrail_name is null
    left join holdouts
        on
            {{ labelclock.equal_on('subjects', 'holdouts', ['label_name', 'grain']) }}
            and coalesce(subjects.model_version, '') = holdouts.version_key
    left join holdouts as champions
        on versus.label_name = champions.label_name and versus.champion = champions.version_key
),

ruled as (
    select
        *,
        case
            {%- for condition, verdict, _ in rules %}
            when {{ condition }} then '{{ verdict }}'
            {%- endfor %}
        end as verdict,
        case
            {%- for condition, _, template in rules %}
            when {{ condition }} then {{ labelclock.sentence(template) }}
            {%- endfor %}
        end as sentence
    from facts
)

select
    label_name,
    grain,
    model_version,
    verdict,
    case when is_champion then 'This is the champion. ' else '' end
    || sentence
    || case
        when window_days > evaluation_days and first_day is not null
            then {{ labelclock.sentence(' Window: [first_day] to [last_day], widened for lack of rows.') }}
        when first_day is not null then {{ labelclock.sentence(' Window: [first_day] to [last_day].') }}
        else ''
    end
    || case when is_weighted then ' Rows that were let through stand for the withheld ones.' else '' end as reason,
    case
        when verdict in ('stop-on-guardrail', 'keep-champion') then 'serve-champion'
        else 'continue-current-model-with-guardrails'
    end as fallback,
    {{ [
        'metric', 'value', 'coverage', 'maturity', 'worst_case', 'best_case', 'anytime_low as ci_low',
        'anytime_high as ci_high', 'usable_rows', 'evaluated_rows', 'evaluated_from', 'evaluated_through', 'target',
        'champion', 'difference', 'is_weighted', 'cutoff',
    ] | join(', ') }}
from ruled
