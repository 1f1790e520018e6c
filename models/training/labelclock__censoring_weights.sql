{{ config(alias='censoring_weights', enabled=labelclock.is_model_declared('censoring_weights')) }}
{%- set run_context = labelclock.get_run_context() %}
{%- set asking = labelclock.labels_asking(run_context.declared, 'censoring_weights') %}
{%- set columns = {
    'label_name': 'text', 'prediction_id': 'text', 'stratum': 'text', 'label': 'int', 'age_days': 'double',
    'weight': 'double', 'is_capped': 'boolean', 'reason': 'text',
} %}

-- depends_on: {{ labelclock.stored('labels') }}
{% call(label) labelclock.union_over(labelclock.bind_to_run(run_context, asking), columns) %}
{%- set cap = labelclock.as_double(asking[label.name].cap or '1e300') %}
{%- set followed = labelclock.follow_up(label, asking[label.name], run_context.load) %}
-- Working the rows out twice is faster than keeping them.
with exits as (
    select
        stratum,
        {%- for name, condition in {
            'settled': 'is_settled', 'censored': 'not is_settled', 'ran_their_course': 'ran_its_course',
        }.items() %}
        {{ labelclock.as_double('count(case when left_out is null and ' ~ condition ~ ' then 1 end)') }} as {{ name }},
        {%- endfor %}
        age
    from ({{ followed }}) as followed
    group by stratum, age
    having count(left_out) < count(*)
),

-- Rows that settle at an age leave the risk set before those that are censored at it.
hazards as (
    select
        *,
        sum(settled + censored) over (partition by stratum order by age desc rows unbounded preceding) - settled
            as at_risk
    from exits
),

curve as (
    select
        stratum,
        age,
        settled,
        exp(-coalesce(sum(ln({{ labelclock.ratio('nullif(at_risk - censored, 0)', 'at_risk') }})) over (
            partition by stratum order by age rows between unbounded preceding and 1 preceding
        ), 0)) as weight
    from hazards
),

-- Without a row that was followed to its end, the early positives would stand for everybody.
supported as (
    select
        stratum,
        sum(censored) = 0 or sum(ran_their_course) >= {{ asking[label.name].min_mature_rows }} as has_enough_mature_rows
    from exits
    group by stratum
    having
        sum(censored) = 0
        or (sum(ran_their_course) > 0 and max(case when settled > 0 then age end) >= max(age))
),

weights as (
    select
        curve.stratum as weight_stratum,
        curve.age as weight_age,
        curve.weight as full_weight,
        supported.has_enough_mature_rows
    from curve
    inner join supported on curve.stratum = supported.stratum
    where curve.settled > 0
),

followed as (
    {{ followed }}
),

judged as (
    select
        followed.*,
        weights.full_weight,
        case
            when followed.left_out is not null then followed.left_out
            when not followed.is_settled then 'not_settled'
            when followed.is_spoilt then 'not_usable'
            when weights.full_weight is null then 'nobody_followed_long_enough'
            when not weights.has_enough_mature_rows then 'too_few_mature_rows'
        end as reason
    from followed
    left join weights on followed.stratum = weights.weight_stratum and followed.age = weights.weight_age
)

select
    {{ labelclock.as_text(labelclock.text_literal(label.name)) }} as label_name,
    prediction_id,
    stratum,
    case when reason is null then label end as label,
    case when left_out is null then {{ labelclock.ratio('age', 86400000000) }} end as age_days,
    case when reason is null then least(full_weight, {{ cap }}) end as weight,
    reason is null and full_weight > {{ cap }} as is_capped,
    reason
from judged
{% endcall %}
