{#-
    The `predictions` that an outcome or event can concern. Most have none, and go no further. An entity's outcomes are
    grouped into periods as long as a label's longest path, so that one hash join finds the predictions near them.
-#}
{% macro select_candidates(predictions, outcomes, label_config, batch) -%}
{%- set attributions = batch.attributions -%}
{%- set period = '1000000 * (path_seconds + history_seconds)' -%}
with labels as (
    select evaluation_index, path_seconds, history_seconds from {{ label_config }} as label_config where step_index = step_count
)

select predictions.*
from ({{ predictions }}) as predictions
{%- if 'linked' in attributions %}
left join (
    select distinct evaluation_index, match_key from {{ outcomes }} as outcomes where attribution = 'linked'
) as by_id on predictions.evaluation_index = by_id.evaluation_index and predictions.prediction_id = by_id.match_key
{%- endif %}
{%- if attributions != ['linked'] %}
inner join labels on predictions.evaluation_index = labels.evaluation_index
left join (
    select
        labels.evaluation_index,
        match_key,
        case when history_seconds = 0 then {{ labelclock.bucket(labelclock.epoch_micros('occurred_at'), period) }} - periods_back else 0 end
            as period_index,
        {{ labelclock.add_interval('min(occurred_at)', '-path_seconds', 'second') }} as first_predicted_at,
        case when history_seconds = 0 then max(occurred_at) else {{ labelclock.get_max_time() }} end as last_predicted_at
    from {{ outcomes }} as outcomes
    inner join labels on outcomes.evaluation_index = labels.evaluation_index
    cross join (values (0), (1)) as offsets (periods_back)
    where attribution <> 'linked'
    group by 1, 2, 3, path_seconds, history_seconds
) as by_entity
    on predictions.evaluation_index = by_entity.evaluation_index and predictions.entity = by_entity.match_key
        and case when history_seconds = 0 then {{ labelclock.bucket(labelclock.epoch_micros('predicted_at'), period) }} else 0 end
        = by_entity.period_index
{%- endif %}
where
    {{ 'by_id.match_key is not null' if 'linked' in attributions else 'false' }}
    or {{ 'predicted_at between first_predicted_at and last_predicted_at' if attributions != ['linked'] else 'false' }}
{%- endmacro %}
