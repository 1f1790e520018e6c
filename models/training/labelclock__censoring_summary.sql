{{ config(alias='censoring_summary', enabled=labelclock.is_model_declared('censoring_summary')) }}

select
    label_name,
    stratum,
    count(age_days) as followed_rows,
    count(weight) as weighted_rows,
    count(case when is_capped then 1 end) as capped_rows,
    sum(weight) as weight_sum,
    max(weight) as largest_weight,
    {{ labelclock.ratio('sum(weight) * sum(weight)', 'sum(weight * weight)') }} as effective_sample_size,
    {{ labelclock.ratio('sum(weight * label)', 'sum(weight)') }} as weighted_rate,
    case
        when count(case when reason = 'too_few_mature_rows' then 1 end) > 0 then 'too_few_mature_rows'
        when count(weight) = 0 then 'nobody_followed_long_enough'
    end as reason
from {{ ref('labelclock__censoring_weights') }}
group by label_name, stratum
