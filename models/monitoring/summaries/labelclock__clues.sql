{{ config(alias='clues') }}
{%- set counts = {
    'row_count': 'true',
    'decided_rows': 'decision is not null',
    'decided_true': 'decision',
    'reviewed_rows': 'overridden is not null',
    'overridden_rows': 'overridden',
    'withheld_rows': "status = 'withheld'",
} %}

with changes as (
    select
        label_name,
        model_version,
        period_start,
        is_settled,
        {{ labelclock.round_if_large('score') }} as observation,
        {%- for name, condition in counts.items() %}
        case when {{ condition }} then sign else 0 end as {{ name }},
        {%- endfor %}
        sign * score as score_sum
    from {{ ref('labelclock__graded') }}
    where status <> 'ineligible'
)

{{ labelclock.merge_summary(
    'changes', ['label_name', 'model_version', 'period_start', 'observation'],
    dict(dict.fromkeys(counts, 'bigint'), score_sum='double')
) }}
