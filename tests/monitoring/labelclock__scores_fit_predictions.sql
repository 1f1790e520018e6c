{{ config(severity='warn') }}
{%- set run_context, monitoring, asked = labelclock.get_run_context(), labelclock.monitoring(), [] %}
{%- for label in run_context.labels %}
{%- for source in monitoring.monitors[label.name].scores if source.kind == 'scores' %}
{%- do asked.append({'label': label, 'source': source}) %}
{%- endfor %}
{%- endfor %}

-- A few scores may arrive before their predictions do.
-- depends_on: {{ ref('labelclock__graded') }}
{% call labelclock.register_guard() %}
{% call(one) labelclock.union_over(asked, {'label_name': 'text', 'score_name': 'text', 'problem': 'text'}) %}
select
    {{ labelclock.text_literal(one.label.name) }} as label_name,
    {{ labelclock.text_literal(one.source.name) }} as score_name,
    case
        when late_rows > 0
            then
                late_rows || ' scores were made too long after their prediction to be graded, since they may have seen '
                || 'the outcome. If their inputs are those of prediction time, raise `max_delay` on the score.'
        else 'most scores have an `id` that is no prediction of the set. Check that both write it in the same way.'
    end as problem
from (
    select
        count(*) as all_rows,
        count(predictions.prediction_id) as matched_rows,
        count(case when scores.earliest_prediction > predictions.predicted_at then 1 end) as late_rows
    from ({{ labelclock.further_scores([one.source], run_context.load, run_context.load.cutoff, 'true') }}) as scores
    left join ({{ labelclock.stored_predictions(one.label, run_context.load) }}) as predictions
        on scores.scored_id = predictions.prediction_id
) as counted
where late_rows > 0 or 2 * matched_rows < all_rows
{% endcall %}
{% endcall %}
