{{ config(alias='policy_value', enabled=labelclock.is_model_declared('policy_value')) }}
{%- set run_context, policies = labelclock.get_run_context(), [] %}
{%- for policy in labelclock.declared_policies(labelclock.declarations(while_parsing=true)) %}
{%- set relation = labelclock.declared_relation(policy) %}
{%- if execute and (flags.WHICH not in ['compile', 'generate'] or load_relation(relation)) %}
{%- do policies.append(policy) %}
{%- endif %}
{%- endfor %}
{%- set counts = ['mature_rows', 'usable_rows', 'unlogged_rows', 'unscored_rows'] %}
{%- set sums = ['n', 'r', 'w', 'wr', 'w_squares'] %}
{%- set columns = dict({'policy_name': 'text', 'reward_name': 'text', 'repeated_rows': 'bigint'},
    **dict(dict.fromkeys(counts, 'bigint'), **dict.fromkeys(sums, 'double'))) %}
{%- set products = ['n_n', 'w_w', 'wr_wr', 'n_w', 'n_wr', 'w_wr'] %}

-- depends_on: {{ labelclock.stored('labels') }}
with totals as (
    {% call(policy) labelclock.union_over(
        policies, dict(columns, entities='bigint', **dict.fromkeys(products, 'double'))
    ) %}
    with logged as (
        {{ labelclock.reward_rows(policy.reward, run_context, ['propensity']) }}
    ),

    candidates as (
        {{ labelclock.candidate_probabilities(policy) }}
    ),

    weighted as (
        select
            logged.reward,
            logged.is_mature,
            logged.propensity,
            {{ labelclock.get_cluster_key('logged.entity') }} as cluster_key,
            {{ labelclock.read_probability('candidates.probability') }} as probability
        from logged
        left join candidates on logged.prediction_id = candidates.candidate_id
    ),

    {% set weight = 'case when reward is not null then probability / nullif(propensity, 0) end' %}
    -- Rows of one entity go together, so the errors rest on each entity's sums.
    clusters as (
        select
            count(case when is_mature then 1 end) as mature_rows,
            count(reward) as usable_rows,
            count(case when reward is not null and coalesce(propensity, 0) = 0 then 1 end) as unlogged_rows,
            count(case when reward is not null and probability is null then 1 end) as unscored_rows,
            {{ labelclock.as_double('count(reward)') }} as n,
            sum(reward) as r,
            sum({{ weight }}) as w,
            sum({{ weight }} * reward) as wr,
            sum(power({{ weight }}, 2)) as w_squares
        from weighted
        group by cluster_key
    )

    select
        {{ labelclock.as_text(labelclock.text_literal(policy.name)) }} as policy_name,
        {{ labelclock.as_text(labelclock.text_literal(policy.reward.name)) }} as reward_name,
        ({{ labelclock.repeated_candidates(policy) }}) as repeated_rows,
        {%- for name in counts %}
        cast(coalesce(sum({{ name }}), 0) as bigint) as {{ name }},
        {%- endfor %}
        {%- for name in sums %}
        sum({{ name }}) as {{ name }},
        {%- endfor %}
        count(nullif(n, 0)) as entities
        {%- for name in products %},
        sum({{ name | replace('_', ' * ') }}) as {{ name }}
        {%- endfor %}
    from clusters
    {% endcall %}
),

{% set ratios = {'mean_weight': ('w', 'n'), 'ips': ('wr', 'n'), 'snips': ('wr', 'w')} %}
estimates as (
    select
        {%- for name, (top, bottom) in ratios.items() %}
        {%- set value = labelclock.ratio(top, bottom) %}
        {{ value }} as {{ name }},
        sqrt(
            greatest(0, {{ top }}_{{ top }} - 2 * {{ value }} * {{ bottom }}_{{ top }}
                + power({{ value }}, 2) * {{ bottom }}_{{ bottom }})
            * entities / nullif(entities - 1, 0)
        ) / nullif({{ bottom }}, 0) as {{ name }}_error,
        {%- endfor %}
        *
    from totals
),

-- Where the log holds each action that the candidate takes, the mean weight is 1. 3.29 errors leave a chance of 0.1%.
judged as (
    select
        *,
        case
            when repeated_rows > 0 then 'repeated_candidate_id'
            when unlogged_rows > 0 then 'zero_or_null_propensity'
            when unscored_rows > 0 then 'no_candidate_probability'
            when entities < 2 then 'too_few_rows'
            when abs(mean_weight - 1) > greatest(3.29 * mean_weight_error, 1e-3) then 'mean_weight_is_not_1'
        end as reason
    from estimates
)

select
    policy_name,
    reward_name,
    {{ labelclock.ratio('r', 'n') }} as logged_value,
    {%- for name in ['ips', 'snips'] %}
    case when reason is null then {{ name }} end as {{ name }},
    {%- for edge, sign in [('low', '-'), ('high', '+')] %}
    case when reason is null then {{ name }} {{ sign }} {{ labelclock.student('entities - 1') }} * {{ name }}_error end
        as {{ name }}_{{ edge }},
    {%- endfor %}
    {%- endfor %}
    {{ labelclock.ratio('w * w', 'w_squares') }} as effective_sample_size,
    mean_weight,
    mean_weight_error,
    usable_rows,
    {{ labelclock.ratio('usable_rows', 'mature_rows') }} as coverage,
    reason
from judged
