{#- The eligible rows of a label that declares `position_bias`. `click` and `relevance` are NULL unless usable. -#}
{% macro exposures(option, run_context) -%}
{%- set labels = labelclock.bind_to_run(run_context, [option.label_name] + ([option.relevance] if option.relevance else [])) -%}
{%- set taken = [{'click': labelclock.quantity('label'), 'click_rule': 'rule_number', 'is_ripe': 'is_mature'}, {'relevance': labelclock.quantity('label')}] -%}
select
    {{ labelclock.as_text(labelclock.text_literal(option.label_name)) }} as label_name,
    prediction_id,
    coalesce(layout, '') as layout,
    case when not coalesce(unranked, false) then rank end as rank,
    coalesce(unranked, false) as is_unranked,
    coalesce(randomised, false) as is_randomised,
    is_ripe as is_mature,
    click,
    {{ 'relevance' if option.relevance else labelclock.null_of('int') }} as relevance
from {{ labelclock.pivot_labels(labels, run_context.load, taken, ['rank', 'layout', 'randomised', 'unranked']) }} as exposures
where click_rule > 2
{%- endmacro %}


{% macro all_exposures(options, run_context) -%}
    {% call(option) labelclock.union_over(options if execute else [], {
        'label_name': 'text', 'prediction_id': 'text', 'layout': 'text', 'rank': 'int', 'is_unranked': 'boolean',
        'is_randomised': 'boolean', 'is_mature': 'boolean', 'click': 'int', 'relevance': 'int',
    }) %}{{ labelclock.exposures(option, run_context) }}{% endcall %}
{%- endmacro %}
