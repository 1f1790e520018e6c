{#-
    Takes predictions through the steps of their labels. `relations` has label_config and summary, which may be none, and
    clock_choices and deadlines where a label needs them.
-#}

{% macro add_clock_steps(query, config) %}
    {% set relations = {} %}
    {% if config.clock_slices %}
        {% do relations.update(clock_choices=labelclock.add_step(query, 'clock_choices', labelclock.select_clock_choices(config))) %}
    {% endif %}
    {% if config.calendar_clocks %}
        {% set calendars = labelclock.create_calendar_config(config.steps | map(attribute='label') | list) %}
        {% do relations.update(deadlines=labelclock.add_step(query, 'deadlines', labelclock.select_deadlines(calendars), is_shared=true)) %}
    {% endif %}
    {% do return(relations) %}
{% endmacro %}


{#- What each step hands on. A later step has those of step n with the suffix `_n`. -#}
{% macro get_step_result_types() %}
    {% do return({'open_rule': 'int', 'mature_rule': 'int', 'matures_at': 'timestamp', 'watermark': 'timestamp', 'watermark_index': 'int'}) %}
{% endmacro %}


{#- Joins `rows` to the configuration and evidence of one step. Rows with a set_index are predictions at each label's cutoff. -#}
{% macro select_step_inputs(rows, columns, step_index, relations, config) -%}
{%- set rule, has_points = labelclock.get_rules(), 'as_of' in columns -%}
select
    label_config.*,
    {{ labelclock.columns_of('previous', columns) }},
    {%- if not has_points %}
    label_config.cutoff as as_of,
    {%- endif %}
    {%- for name, type in labelclock.get_summary_types().items() %}
    {%- set is_present = relations.summary and (not name.endswith('_event_at') or name[:-9] in config.event_roles) %}
    {{ 'summary.' ~ name if is_present else labelclock.get_cast_templates()[type].replace('@', 'null') ~ ' as ' ~ name }},
    {%- endfor %}

    {%- for index in range(1, step_index) %}
    {%- for name in labelclock.get_step_result_types() %}
    previous.{{ name ~ ' as ' if index == step_index - 1 }}{{ name }}_{{ index }},
    {%- endfor %}
    {%- endfor %}
    {%- for index in (range(step_index) if config.has_openers else []) %}
    {%- if step_index == 1 %}
    {{ 'summary.start_event_at' if 'start' in config.event_roles else labelclock.null_of('timestamp') }} as used_at_0,
    1 as used_count_0,
    {%- elif index < step_index - 1 %}
    previous.used_at_{{ index }}, previous.used_count_{{ index }},
    {%- else %}
    case when previous.mature_rule = {{ rule.confirmed_positive }} then previous.outcome_at end as used_at_{{ index }},
    case when previous.composite_at < coalesce(previous.positive_at, previous.match_end) then 1 else previous.reaching_count end
        as used_count_{{ index }},
    {%- endif %}
    {%- endfor %}

    {%- if step_index == 1 %}
    previous.predicted_at as origin_at,
    previous.predicted_at as latest_origin_at,
    {{ labelclock.null_of('timestamp') }} as earlier_matures_at,
    true as is_earlier_observed
    {%- else %}
    case previous.mature_rule
        when {{ rule.confirmed_positive }} then previous.outcome_at
        when {{ rule.silent_positive }} then previous.window_end
    end as origin_at,
    previous.path_end as latest_origin_at,
    previous.matures_at as earlier_matures_at,
    previous.is_observed as is_earlier_observed
    {%- endif %}
from {{ rows }} as previous
inner join {{ relations.label_config }} as label_config
    on label_config.step_index = {{ step_index }}
    {%- if config.labels | length > 1 %}
        and {{ labelclock.equal_on('previous', 'label_config', ['evaluation_index' if has_points or step_index > 1 else 'set_index']) }}
    {%- endif %}
    {%- if config.cutoffs | length > 1 and not has_points %} and previous.predicted_at <= label_config.cutoff{% endif %}
{%- if relations.summary %}
left join {{ relations.summary }} as summary
    on previous.prediction_id = summary.prediction_id
    {%- if config.steps | length > 1 %} and label_config.config_index = summary.config_index{% endif %}
    {%- if relations.has_point_summary %} and previous.as_of = summary.as_of{% endif %}
{%- endif %}
{%- endmacro %}


{#- Adds the steps up to `step_count`, and returns their relations. The last has only its windows unless it `has_last_rules`. -#}
{% macro add_funnel_steps(query, rows, columns, relations, config, has_last_rules=true) %}
    {% set steps = [] %}
    {% do labelclock.allow_deep_plans() if execute and config.step_counts[-1] > 1 %}
    {% for step_index in range(1, config.step_counts[-1] + 1) %}
        {% set inputs = labelclock.add_step(query, 'inputs_' ~ step_index,
            labelclock.select_step_inputs(steps[-1] if steps else rows, columns, step_index, relations, config)) %}
        {% set windows = labelclock.add_step(query, 'windows_' ~ step_index,
            labelclock.select_windows(inputs, dict(relations, step_index=step_index), config)) %}
        {% do steps.append(windows if loop.last and not has_last_rules
            else labelclock.add_step(query, 'rules_' ~ step_index, labelclock.select_step_rules(windows, config))) %}
    {% endfor %}
    {% do return(steps) %}
{% endmacro %}


{#- Each label's last step, with the results of the steps before it. -#}
{% macro select_last_steps(steps, columns, config) -%}
{%- set result_types = labelclock.get_step_result_types() -%}
{%- for step_count in config.step_counts %}
select
    {{ (columns + ['as_of']) | unique | join(', ') }},
    {%- for index in range(1, config.step_counts[-1]) %}
    {%- for name, type in result_types.items() %}
    {{ labelclock.null_of(type) ~ ' as ' if index >= step_count }}{{ name }}_{{ index }},
    {%- endfor %}
    {%- endfor %}
    {{ result_types | join(', ') }},
    evaluation_index, label_name, label_key, definition_hash, cutoff, step_count, attribution, sharing, half_life_seconds, end_share,
    silence, needs_times, has_values, hold_above, held_from, hold_reason,
    base_at, window_start, match_end, window_end, path_end, used_count, is_unstarted, is_observed, unobserved_reason,
    overlaps_lost_range, evidence_rule, outcome_at, provisional_at, positive_count, unvalued_count, total_value,
    while_on_treatment_at is not null as is_cut_by_treatment,
    least(lost_follow_up_at, hypothetical_at, outage_at) as stopped_at,
    least(while_on_treatment_at, case when while_on_treatment_event_at < coalesce(own_end, start_timeout_at) then while_on_treatment_event_at end)
        as competing_at
from {{ steps[step_count - 1] }}
{%- if config.step_counts | length > 1 %}
where step_count = {{ step_count }}
{%- endif %}
{{ 'union all' if not loop.last }}
{%- endfor %}
{%- endmacro %}
