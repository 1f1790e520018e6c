{#-
    Splits each prediction's validity into intervals [as_of, as_until) in which its evidence is constant. `predictions` has
    an evaluation_index, `columns` and a validity interval. A row that `is_static` is its prediction's only one.
-#}
{% macro select_change_points(predictions, evidence, label_config, config, columns) -%}
{%- set has_overwritten_parent = config.steps | selectattr('overwritten_before') | selectattr('label.is_parent') | list -%}
with changes as (
    select
        evaluation_index,
        prediction_id,
        case edge when 0 then {{ labelclock.get_min_time() }} when 1 then valid_from else decisive_until end as changed_at
    from {{ evidence }} as evidence
    inner join {{ label_config }} as label_config on evidence.label_key = label_config.label_key
    cross join (values (0), (1), (2)) as edges (edge)
    where valid_from < decisive_until and (edge < 2 or decisive_until < {{ labelclock.get_max_time() }})
        and {{ labelclock.affects_status(config) }}

    {%- for index in range(config.outage_count + (1 if has_overwritten_parent else 0)) %}
    {%- set changed_at = 'outage_from_' ~ index if index < config.outage_count else 'overwritten_before' %}

    union all

    select predictions.evaluation_index, prediction_id, case when edge = 0 then {{ labelclock.get_min_time() }} else {{ changed_at }} end
    from {{ predictions }} as predictions
    inner join {{ label_config }} as label_config on predictions.evaluation_index = label_config.evaluation_index
    cross join (values (0), (1)) as edges (edge)
    where predicted_at < {{ changed_at }}
    {%- endfor %}
),

intervals as (
    select
        evaluation_index,
        prediction_id,
        changed_at as interval_from,
        lead(changed_at, 1, {{ labelclock.get_max_time() }}) over (partition by evaluation_index, prediction_id order by changed_at)
            as interval_to
    from changes
    group by evaluation_index, prediction_id, changed_at
)

select
    predictions.evaluation_index,
    {{ labelclock.columns_of('predictions', columns) }},
    greatest(valid_from, interval_from) as as_of,
    least(valid_to, interval_to) as as_until,
    interval_from is null and valid_from = predicted_at and valid_to = {{ labelclock.get_max_time() }} as is_static
from {{ predictions }} as predictions
left join intervals
    on {{ labelclock.equal_on('predictions', 'intervals', ['evaluation_index', 'prediction_id']) }}
        and interval_from < valid_to and valid_from < interval_to
{%- endmacro %}
