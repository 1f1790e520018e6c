{{ config(alias='tallies') }}
{%- set monitoring, ages = labelclock.monitoring(), [1] %}
{%- for monitor in monitoring.monitors.values() %}{% do ages.extend(monitor.ages) %}{% endfor %}
{%- set facts = [
    'status', 'reason', 'is_mature', 'is_usable', 'is_served', 'predicted_day', 'first_whole_day', 'labelled_by_age',
] %}
{%- set counts = {
    'row_count': 'true',
    'hit_rows': 'provisional_label = 1',
    'scored_rows': 'score is not null',
    'improbable_rows': 'not ' ~ labelclock.is_probability('score'),
    'drawn_rows': 'pass_weight is not null',
    'let_through_rows': 'pass_weight is not null and not ' ~ labelclock.is_stood_for(),
    'decided_rows': 'decision is not null',
    'decided_true': 'decision',
    'followed_rows': labelclock.is_followed_to_the_end(),
} %}

-- An outcome gives a 1 when it is confirmed. All other labels come at maturity.
with timed as (
    select
        *,
        cast(predicted_at as date) as predicted_day,
        {{ labelclock.get_first_whole_day('predicted_at') }} as first_whole_day,
        {{ labelclock.days_between(
            'predicted_at', 'case label when 1 then coalesce(confirmed_at, matures_at) when 0 then matures_at end'
        ) }} as days_to_label
    from {{ ref('labelclock__graded') }}
),

aged as (
    select
        *,
        case
            {%- for age in ages | unique | sort %}
            when days_to_label <= {{ age }} then {{ age }}
            {%- endfor %}
        end as labelled_by_age
    from timed
),

counted as (
    select
        {{ labelclock.grain_columns(monitoring) }},
        {{ facts | join(', ') }},
        is_settled,
        {%- for name, condition in counts.items() %}
        sum(case when {{ condition }} then sign else 0 end) as {{ name }},
        {%- endfor %}
        sum(sign * score) as score_sum,
        sum(case when not {{ labelclock.is_stood_for() }} then sign * coalesce(pass_weight, 1) end) as weight_sum,
        sum(sign * (pass_weight - 1)) as weight_variance
    from aged
    group by {{ labelclock.grain_columns(monitoring) }}, {{ facts | join(', ') }}, is_settled
),

changes as (
    {{ labelclock.by_grain(monitoring, 'counted') }}
),

merged as (
    {{ labelclock.merge_summary(
        'changes', labelclock.list_group_columns() + ['model_version', 'period_start'] + facts,
        dict(dict.fromkeys(counts, 'bigint'), score_sum='double', weight_sum='double', weight_variance='double')
    ) }}
)

select
    merged.*,
    {{ labelclock.columns_of('stamps', ['cutoff', 'load_id', 'definition_hash', 'watched_through']) }},
    {{ labelclock.get_age_days('merged.first_whole_day', 'stamps.cutoff') }} as age_days
from merged
inner join ({{ labelclock.select_label_stamps() }}) as stamps on merged.label_name = stamps.label_name
