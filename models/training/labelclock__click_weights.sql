{{ config(alias='click_weights', enabled=labelclock.is_model_declared('click_weights')) }}
{%- set run_context = labelclock.get_run_context() %}
{%- set options = labelclock.labels_asking(run_context.declared, 'position_bias').values() | list %}
{%- set unjudged = [] %}
{%- for option in options %}{% do unjudged.append(dict(option, relevance=none)) %}{% endfor %}

with exposures as (
    {{ labelclock.all_exposures(unjudged, run_context) }}
)

-- A row without a click may never have been seen, so only clicks are weighted.
select
    exposures.label_name,
    exposures.prediction_id,
    exposures.layout,
    exposures.rank,
    exposures.click as label,  -- noqa: RF04
    ranks.reason,
    exposures.click * ranks.weight as weighted_click,
    (exposures.click - ranks.affine_intercept) / ranks.affine_slope as affine_click
from exposures
inner join {{ ref('labelclock__position_propensities') }} as ranks
    on
        {{ labelclock.equal_on('exposures', 'ranks', ['label_name', 'layout']) }}
        and coalesce(exposures.rank, -1) = coalesce(ranks.rank, -1)
        and exposures.is_unranked = (coalesce(ranks.reason, '') = 'unranked')
where exposures.click is not null
