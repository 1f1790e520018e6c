{#-
    The rows of one group of `labels` that bring the summaries from `plan.earlier` to `plan.state`. With `sign` 1: each row that
    was not settled then, and each settled one that can have changed. With `sign` -1: the latter as they were.
-#}
{% macro select_graded_changes(labels, run_context, plan) -%}
{%- set load, earlier = run_context.load, plan.earlier -%}
{%- set earlier_load = labelclock.prepare_load(labelclock.read_load(labelclock.stored('loads'), earlier.load_id), run_context.declared) -%}
{%- set earlier_labels = labelclock.bind_labels(
    run_context.labels | selectattr('name', 'in', labels | map(attribute='name') | list) | list, [earlier.cutoff], earlier_load) -%}
{%- set config = labelclock.create_config(labels, load) -%}
{%- set was_settled = 'predicted_at < ' ~ labelclock.time_literal(earlier.settled_before) -%}
{%- set is_regraded = 'prediction_id in (select prediction_id from regraded_ids)' -%}
{%- set is_changed = 'prediction_id in (select prediction_id from regraded_ids where is_changed)' -%}
{%- set context_from = labelclock.time_literal(labelclock.get_context_start(earlier.settled_before, config)) -%}
-- A share of an outcome depends on the row's rivals, so those are evaluated too, and left out afterwards.
with regraded_ids as (
    select prediction_id, bool_or(is_changed) as is_changed
    from ({{ labelclock.select_changed_rows(
        config, labelclock.create_source_config(config), earlier, labelclock.is_graded_differently(labels, plan)) }}) as changed
    {%- if not config.sharings %}
    where is_changed and {{ was_settled }}
    {%- endif %}
    group by prediction_id
)

select graded.*, 1 as sign
from ({{ labelclock.graded_rows(labels, load, run_context.slices, true, {
    'conditions': ['predicted_at >= ' ~ context_from, 'predicted_at < ' ~ context_from ~ ' and ' ~ is_regraded],
    'held_days': plan.state.held_days,
}) }}) as graded
{%- if config.sharings %}
where not {{ was_settled }} or reason = 'erased' or {{ is_changed }}
{%- endif %}

union all

select graded.*, -1 as sign
from ({{ labelclock.graded_rows(earlier_labels, earlier_load, run_context.slices, true, {
    'conditions': [is_regraded], 'held_days': earlier.held_days,
}) }}) as graded
where {{ was_settled }} and reason <> 'erased'{{ ' and ' ~ is_changed if config.sharings }}
{%- endmacro %}


{#- The first prediction time that must be evaluated for the rows from `start` on to be right. -#}
{% macro get_context_start(start, config) %}
    {% do return(labelclock.shift_time(start, -labelclock.get_dependency_seconds(config)) if config.sharings else start) %}
{% endmacro %}


{#- Whether a prediction has a new score, or lies on a day that is held in only one of the two states. -#}
{% macro is_graded_differently(labels, plan) -%}
    {%- set earlier, state = plan.earlier, plan.state -%}
    {%- set changed_days = state.held_days | reject('in', earlier.held_days) | list + earlier.held_days | reject('in', state.held_days) | list -%}
    false
    {%- for held_day in changed_days %}
    {{ 'or cast(predicted_at as date) in (' if loop.first }}date '{{ held_day[:10] }}'{{ ')' if loop.last else ',' }}
    {%- endfor %}
    {%- if labelclock.monitoring().monitors[labels[0].name].further_scores %}
    or prediction_id in (
        select scores.prediction_id from {{ labelclock.stored('score_events') }} as scores
        where scores.load_id > {{ earlier.load_id }}
            or scores.predicted_at between {{ labelclock.time_literal(earlier.cutoff) }} and {{ labelclock.time_literal(state.cutoff) }}
    )
    {%- endif %}
{%- endmacro %}


{#- The predictions of a bound label that meet one of the disjoint `conditions`. A planner can prune by each. -#}
{% macro select_scoped_predictions(label, load, conditions) -%}
    {%- for condition in conditions %}
    select * from ({{ labelclock.stored_predictions(label, load) }}) as predictions
    where predicted_at <= {{ labelclock.time_literal(label.cutoff) }} and {{ condition }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{#- The `held_days` of a state, as add_held_days gives them for `labels`. An empty text if there are none. -#}
{% macro select_given_held_days(held_days, labels) -%}
    {%- set names, records = labels | map(attribute='name') | list, [] -%}
    {%- for held_day in held_days if held_day[11:] in names -%}
        {%- do records.append({'held_index': names.index(held_day[11:]), 'held_at': held_day[:10]}) -%}
    {%- endfor -%}
    {%- if records -%}
    (select held_index, cast(held_at as date) as held_day
    from ({{ labelclock.select_config(records, {'held_index': 'int', 'held_at': 'timestamp'}) }}) as held_days)
    {%- endif -%}
{%- endmacro %}
