{#- The one edit of stored outcomes that the checks before the append let through. -#}

{#- Whether `value` is the `key` of a stored or staged prediction of any of `sets`. -#}
{% macro is_predicted_key(value, key, sets, load) -%}
    coalesce({{ value }} in (
        {%- for prediction_set in sets %}
        select {{ key }} from ({{ labelclock.select_stored_events(prediction_set, load) }}) as stored
        union all
        select {{ 'event_id' if key == 'prediction_id' else key }} from ({{ prediction_set.readable_rows }}) as staged
        {{ 'union all' if not loop.last }}
        {%- else %}
        {{ labelclock.no_rows({key: 'text'}) }}
        {%- endfor %}
    ), false)
{%- endmacro %}


{#-
    Whether an outcome's change of `key` repairs it: the stored row is withheld by an open problem or lies in an accepted
    range, the new value matches a prediction, and the old one matched none or `is_old_constant`. No other edit is exempt,
    or a second failure could hide behind the first.
-#}
{% macro is_key_repair(feed, key, old_row, new_row, is_old_constant, load, previous_load) -%}
    {%- set problems = previous_load.problems | selectattr('held_from') | selectattr('source_kind', 'eq', 'outcomes')
        | selectattr('source_name', 'eq', feed.name) | list -%}
    {%- if not problems %}{% do return('false') %}{% endif -%}
    ((false
    {%- for problem in problems %}
        or ({{ old_row }}.observed_at >= {{ labelclock.time_literal(problem.held_from) }}
            {{- ' and ' ~ old_row ~ '.observed_at < ' ~ labelclock.time_literal(problem.range_end) if problem.status == 'accepted' }})
    {%- endfor %})
        and {{ labelclock.is_predicted_key(new_row ~ '.' ~ key, key, feed.prediction_sets, load) }}
        and ({{ is_old_constant }} or not {{ labelclock.is_predicted_key(old_row ~ '.' ~ key, key, feed.prediction_sets, load) }}))
{%- endmacro %}
