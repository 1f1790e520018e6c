{{ config(alias='early_clues') }}
{%- set keys = ['label_name', 'model_version', 'period_start'] %}

-- These move before any label does. They show that something changed, and never that the model is right.
with totals as (
    select
        {{ keys | join(', ') }},
        cast(sum(row_count) as bigint) as eligible_rows,
        {{ labelclock.ratio('sum(score_sum)', 'sum(case when observation is not null then row_count end)') }}
            as mean_score,
        {{ labelclock.ratio('sum(decided_true)', 'sum(decided_rows)') }} as decision_rate,
        {{ labelclock.ratio('sum(overridden_rows)', 'sum(reviewed_rows)') }} as override_rate,
        {{ labelclock.ratio('sum(withheld_rows)', 'sum(row_count)') }} as withheld_rate
    from {{ ref('labelclock__clues') }}
    where marker is null
    group by {{ keys | join(', ') }}
),

percentiles as (
    {{ labelclock.select_percentiles(
        ref('labelclock__clues'), keys, {'score_p10': 0.1, 'score_p50': 0.5, 'score_p90': 0.9}
    ) }}
)

select
    totals.label_name,
    {{ labelclock.as_text("'period'") }} as grain,
    {{ labelclock.columns_of('totals', ['model_version', 'period_start', 'eligible_rows', 'mean_score']) }},
    {{ labelclock.columns_of('percentiles', ['score_p10', 'score_p50', 'score_p90']) }},
    {{ labelclock.columns_of('totals', ['decision_rate', 'override_rate', 'withheld_rate']) }},
    true as is_clue
from totals
left join percentiles on {{ labelclock.equal_on('totals', 'percentiles', keys) }}
