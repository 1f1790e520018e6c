{{ config(alias='metric_groups') }}
{%- set draws = ['drawn_rows', 'let_through_rows', 'weight_sum', 'weight_variance'] %}

-- A version with one score outside [0, 1] gives no probabilities, in any group.
with tallies as (
    select
        *,
        max(improbable_rows) over (partition by label_name, model_version) as improbable_in_version
    from {{ ref('labelclock__tallies') }}
    where marker is null
),

{% set kept = [
    'group_key', 'label_name', 'grain', 'group_version', 'group_period', 'sliced_by', 'group_slice', 'cutoff', 'load_id',
    'definition_hash', 'status', 'is_served', 'is_mature', 'is_usable', 'age_days',
] | join(', ') %}
members as (
    select
        {{ kept }},
        max(improbable_in_version) as improbable_in_version,
        {%- for name in draws %}
        sum({{ name }}) as {{ name }},
        {%- endfor %}
        sum(row_count) as row_count
    from tallies
    group by {{ kept }}
),

ranked as (
    select
        *,
        sum(case when is_usable then row_count else 0 end) over (partition by group_key order by age_days) as younger,
        sum(case when is_usable then row_count else 0 end) over (partition by group_key) as usable
    from members
),

counted as (
    select
        group_key,
        label_name,
        grain,
        group_version as model_version,
        group_period as period_start,
        sliced_by as slice_name,
        group_slice as slice_value,
        cutoff,
        load_id,
        definition_hash,
        {%- for name, condition in {
            'all_rows': 'true',
            'served_rows': 'is_served',
            'eligible_rows': "status <> 'ineligible'",
            'mature_rows': "status <> 'ineligible' and is_mature",
            'usable_rows': 'is_usable',
        }.items() %}
        cast(sum(case when {{ condition }} then row_count else 0 end) as bigint) as {{ name }},
        {%- endfor %}
        {%- for name, quarters in {'min': 0, 'p25': 1, 'median': 2, 'p75': 3, 'max': 4}.items() %}
        min(case when is_usable and younger * 4 >= usable * {{ quarters }} then age_days end) as age_days_{{ name }},
        {%- endfor %}
        {%- for name in draws %}
        coalesce(sum(case when status <> 'ineligible' and is_mature then {{ name }} end), 0) as {{ name }},
        {%- endfor %}
        coalesce(sum(case when is_usable then weight_sum end), 0) as usable_weight,
        max(improbable_in_version) = 0 as is_probability
    from ranked
    group by
        group_key, label_name, grain, group_version, group_period, sliced_by, group_slice,
        cutoff, load_id, definition_hash
)

-- With right probabilities, the weights add up to the rows.
select
    *,
    case
        when drawn_rows = 0 then 'no_pass_probability'
        when let_through_rows < least({{ labelclock.get_min_holdout_rows() }}, drawn_rows) then 'too_few_let_through'
        when abs(weight_sum - mature_rows) > greatest(4 * sqrt(weight_variance), 0.1 * drawn_rows)
            then 'weights_do_not_add_up'
    end as weighted_reason,
    {{ labelclock.ratio('usable_weight', 'weight_sum') }} as weighted_coverage,
    {{ labelclock.ratio('mature_rows', 'eligible_rows') }} as maturity,
    {{ labelclock.ratio('usable_rows', 'mature_rows') }} as coverage
from counted
