{{ config(alias='comparisons') }}
{%- set monitoring = labelclock.monitoring() %}
{%- set questions = labelclock.questions(monitoring) %}
{%- set names = questions | map(attribute='metric') | unique | list or ['positive_rate'] %}
{%- set can_pair = monitoring.scores != {} %}
{%- set clustering_count = monitoring.clustering_count %}
{%- set pair = ['question', 'challenger'] %}

with {{ labelclock.version_pairs(monitoring, questions, labelclock.last_load()) }},

{{ labelclock.compared_rows(can_pair) }},

measured as (
    select
        estimates.*,
        questions.planned_rows,
        min(estimates.evaluated_rows) over (partition by estimates.question, estimates.challenger) as sample_size
    from ({{ labelclock.measure_by_clustering('compared', pair + ['side'], names, true, clustering_count) }})
        as estimates
    inner join questions on estimates.question = questions.question and estimates.metric = questions.metric
),

counts as (
    select
        question,
        challenger,
        side,
        is_paired,
        has_shared_days,
        {{ labelclock.ratio(
            'sum(case when is_usable then row_weight else 0 end)',
            'sum(case when is_in_denominator then row_weight end)'
        ) }} as coverage,
        count(case when is_usable then 1 end) as usable_rows,
        min(predicted_at) as first_at,
        max(predicted_at) as last_at
    from compared
    group by question, challenger, side, is_paired, has_shared_days
),

-- A conditional rate's coverage is that of its denominator, times the share of rows whose earlier step is known.
earlier_coverage as (
    select
        question,
        challenger,
        side,
        {{ labelclock.ratio('sum(case when is_in_denominator is null then 0 else row_weight end)', 'sum(row_weight)') }}
            as known_share
    from sided
    where not is_skipped and {{ '1 = 1' if questions | selectattr('given_label') | list else '1 = 0' }}
    group by question, challenger, side
),

sides as (
    select
        measured.*,
        {{ labelclock.columns_of('counts', [
            'is_paired', 'has_shared_days', 'usable_rows', 'first_at', 'last_at',
        ]) }},
        coalesce(counts.coverage, 0) * coalesce(earlier_coverage.known_share, 1) as coverage
    from ({{ labelclock.add_anytime_intervals('measured') }}) as measured
    inner join counts on {{ labelclock.equal_on('measured', 'counts', pair + ['side']) }}
    left join earlier_coverage on {{ labelclock.equal_on('measured', 'earlier_coverage', pair + ['side']) }}
),

correlations as (
    {{ labelclock.side_correlations('compared', 'measured', names, clustering_count) }}
),

paired as (
    {{ labelclock.paired_bounds('compared', names if can_pair else []) }}
),

{% set correlation = 'coalesce(correlations.correlation, 0)' -%}
differences as (
    select
        pairs.question,
        own.cluster_index,
        pairs.label_name,
        pairs.guardrail_name,
        pairs.metric,
        coalesce('rows with ' || pairs.given_label || ' = 1', 'all rows') as denominator,
        pairs.challenger as model_version,
        pairs.champion,
        case
            when own.is_paired then 'paired'
            when own.side is not null and rival.side is not null and not own.has_shared_days then 'different_periods'
            when pairs.obstacle is null and pairs.is_concurrent then 'same_period'
            when pairs.obstacle is null then 'different_periods'
        end as basis,
        pairs.has_holdout and pairs.is_weighted as is_weighted,
        own.value,
        rival.value as champion_value,
        own.value - rival.value as difference,
        own.value - rival.value - {{ labelclock.combined_reach(
            'own.value - own.anytime_low', 'rival.anytime_high - rival.value', correlation
        ) }} as ci_low,
        own.value - rival.value + {{ labelclock.combined_reach(
            'own.anytime_high - own.value', 'rival.value - rival.anytime_low', correlation
        ) }} as ci_high,
        coalesce(paired.lowest, own.lowest - rival.highest) as lowest_difference,
        coalesce(paired.highest, own.highest - rival.lowest) as highest_difference,
        coalesce(own.usable_rows, 0) as usable_rows,
        coalesce(rival.usable_rows, 0) as champion_usable_rows,
        own.coverage,
        rival.coverage as champion_coverage,
        least(own.first_at, rival.first_at) as compared_from,
        greatest(own.last_at, rival.last_at) as compared_through,
        case
            when pairs.obstacle is not null then pairs.obstacle
            when own.side is null or rival.side is null then 'no_mature_rows'
            when own.ci_low is null or rival.ci_low is null then 'too_few_rows'
        end as reason
    from pairs
    left join sides as own on {{ labelclock.equal_on('pairs', 'own', pair) }} and own.side = 1
    left join sides as rival
        on
            {{ labelclock.equal_on('pairs', 'rival', pair) }} and rival.side = -1
            and coalesce(own.cluster_index, 1) = rival.cluster_index
    left join correlations on {{ labelclock.equal_on('own', 'correlations', pair + ['cluster_index']) }}
    left join paired on {{ labelclock.equal_on('pairs', 'paired', pair) }}
)

select
    {{ [
        'label_name', 'guardrail_name', 'metric', 'denominator', 'model_version', 'champion', 'basis', 'value',
        'champion_value', 'difference', 'ci_low', 'ci_high', 'lowest_difference', 'highest_difference', 'usable_rows',
        'champion_usable_rows', 'coverage', 'champion_coverage', 'compared_from', 'compared_through',
        'is_weighted', 'reason',
    ] | join(', ') }}
from ({{ labelclock.select_widest_interval(
    'select * from differences', ['question', 'model_version'], clustering_count
) }}) as widest
