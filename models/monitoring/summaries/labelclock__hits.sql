{{ config(alias='hits') }}
{%- set run_context, limits = labelclock.get_run_context(), labelclock.nowcast_settings() %}
{%- set state, kept_seconds = labelclock.get_graded_plan().state, [0] %}
{%- set nowcast_days = limits.pattern_days + limits.replays + 4 %}
{%- for label in run_context.labels %}
{%- do kept_seconds.append(labelclock.get_longest_maturity(label) + nowcast_days * 86400) %}
{%- endfor %}
{%- set oldest = labelclock.shift_time(state.settled_before, -(kept_seconds | max)) if state else '1800-01-01' %}
{%- set keys = [
    'label_name', 'prediction_id', 'entity', 'predicted_at', 'window_end', 'matures_at', 'outcome_at', 'confirmed_at',
] %}

with changes as (
    select
        {{ keys | join(', ') }},
        is_settled,
        coalesce(label = 1 and {{ labelclock.is_followed_to_the_end() }}, false) as is_counted,
        sign as row_count
    from {{ ref('labelclock__graded') }}
    where is_primary and (label = 1 or outcome_at is not null)
)

{{ labelclock.merge_summary(
    'changes', keys + ['is_counted'], {'row_count': 'bigint'}, 'predicted_at >= ' ~ labelclock.time_literal(oldest)
) }}
