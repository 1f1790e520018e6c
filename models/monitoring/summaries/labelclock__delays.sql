{{ config(alias='delays') }}
{%- set monitoring = labelclock.monitoring() %}
{%- set facts = ['delay_name', 'observation', 'is_after_grace', 'definition_version'] %}

-- Young rows would show only the short delays.
with positives as (
    select
        graded.*,
        delay_names.delay_name,
        graded.is_usable and graded.reported_at > graded.matures_at as is_after_grace,
        case
            when not graded.is_usable then null
            when delay_names.delay_name = 'event_delay' then {{ labelclock.days_between('predicted_at', 'outcome_at') }}
            else {{ labelclock.days_between('outcome_at', 'reported_at') }}
        end as delay_days
    from {{ ref('labelclock__graded') }} as graded
    cross join (values ('event_delay'), ('report_delay')) as delay_names (delay_name)
    where graded.label = 1 and graded.outcome_at is not null
),

rounded as (
    select
        *,
        {{ labelclock.round_if_large('delay_days') }} as observation,
        sign as row_count
    from positives
),

changes as (
    {{ labelclock.by_grain(monitoring, 'rounded') }}
)

{{ labelclock.merge_summary('changes', ['group_key'] + facts, {'row_count': 'bigint'}) }}
