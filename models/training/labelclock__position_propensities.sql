{{ config(alias='position_propensities', enabled=labelclock.is_model_declared('position_propensities')) }}
{%- set run_context = labelclock.get_run_context() %}
{%- set options = labelclock.labels_asking(run_context.declared, 'position_bias').values() | list %}
{%- set samples = {'randomised': 'is_randomised', 'relevant': 'relevance = 1', 'irrelevant': 'relevance = 0'} %}
{%- set top = 'over (partition by label_name, layout order by rank nulls last, is_unranked)' %}

-- depends_on: {{ labelclock.stored('labels') }}
with settings as (
    {{ labelclock.select_records(options, {
        'label_name': 'text', 'cap': 'double', 'min_clicks': 'int', 'relevance': 'text',
    }) }}
),

counted as (
    select
        label_name,
        layout,
        rank,
        is_unranked,
        {%- for name, condition in samples.items() %}
        count(case when {{ condition }} then click end) as {{ name }}_rows,
        count(case when {{ condition }} and click = 1 then 1 end) as {{ name }}_clicks,
        {%- endfor %}
        count(*) as exposures,
        {{ labelclock.ratio('count(click)', 'count(case when is_mature then 1 end)') }} as coverage
    from ({{ labelclock.all_exposures(options, run_context) }}) as exposures
    group by label_name, layout, rank, is_unranked
),

rates as (
    select
        *,
        {%- for name in samples %}
        {{ labelclock.ratio(name ~ '_clicks', name ~ '_rows') }} as {{ name }}_rate,
        {%- endfor %}
        first_value(rank) {{ top }} as top_rank,
        first_value(randomised_rows) {{ top }} as top_rows,
        first_value(randomised_clicks) {{ top }} as top_clicks,
        {{ labelclock.ratio('exposures', 'sum(exposures) over (partition by label_name)') }} as share_of_traffic
    from counted
),

{% set top_rate = labelclock.ratio('rates.top_clicks', 'rates.top_rows') %}
judged as (
    select
        rates.*,
        settings.cap,
        rates.randomised_rate / nullif({{ top_rate }}, 0) as propensity,
        -- Katz's variance of the logarithm of a ratio of rates.
        case when rates.rank = rates.top_rank then 0 else
            (1 - rates.randomised_rate) / nullif(rates.randomised_clicks, 0)
            + (1 - {{ top_rate }}) / nullif(rates.top_clicks, 0)
        end as log_variance,
        case
            when rates.is_unranked then 'unranked'
            when rates.rank is null then 'no_rank'
            when rates.randomised_rows = 0 then 'no_randomised_rows'
            when rates.top_clicks < settings.min_clicks then 'too_few_clicks'
            when rates.randomised_clicks = 0 and rates.randomised_rows * {{ top_rate }} >= settings.min_clicks
                then 'zero_propensity'
            when rates.randomised_clicks < settings.min_clicks then 'too_few_clicks'
        end as reason,
        case
            when rates.is_unranked then 'unranked'
            when rates.rank is null then 'no_rank'
            when settings.relevance is null then 'no_relevance_declared'
            when least(rates.relevant_clicks, rates.irrelevant_rows) < settings.min_clicks then 'too_few_judgements'
            when
                rates.relevant_rate - rates.irrelevant_rate <= {{ labelclock.z() }} * sqrt(
                    rates.relevant_rate * (1 - rates.relevant_rate) / rates.relevant_rows
                    + rates.irrelevant_rate * (1 - rates.irrelevant_rate) / rates.irrelevant_rows
                )
                then 'clicks_do_not_follow_relevance'
        end as affine_reason
    from rates
    inner join settings on rates.label_name = settings.label_name
)

select
    label_name,
    layout,
    rank,
    exposures,
    share_of_traffic,
    coverage,
    randomised_rows,
    randomised_clicks,
    randomised_rate as click_rate,
    case when rank is not null then propensity end as propensity,
    {%- for edge, sign in [('ci_low', '-'), ('ci_high', '+')] %}
    case when rank is not null then propensity * exp({{ sign }}{{ labelclock.z() }} * sqrt(log_variance)) end
        as {{ edge }},
    {%- endfor %}
    case when reason is null then least(cap, 1 / propensity) end as weight,
    case when reason is null then 1 / propensity > cap else false end as is_capped,
    reason,
    sum(case when reason is null then 0 else share_of_traffic end) over (partition by label_name) as share_unweighted,
    relevant_rows + irrelevant_rows as judged_rows,
    case when affine_reason is null then relevant_rate - irrelevant_rate end as affine_slope,
    case when affine_reason is null then irrelevant_rate end as affine_intercept,
    affine_reason
from judged
