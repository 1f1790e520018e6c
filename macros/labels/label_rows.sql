{#- Adds the steps from evidence to each row's status at its label's cutoff, and returns their relations. -#}
{% macro add_status_steps(query, config, extra_columns=[], predictions=none) %}
    {% do labelclock.assert_calendars_cover(config) %}
    {% set columns = labelclock.list_prediction_columns(config, extra_columns) %}
    {% set label_config = labelclock.add_step(query, 'label_config', labelclock.select_label_config(config)) %}
    {% set evidence = labelclock.add_evidence(query, config.labels, config.load) %}
    {% set relations = dict(labelclock.add_clock_steps(query, config),
        label_config=label_config, evidence=evidence, summary=labelclock.add_summary_step(query, evidence, label_config, config)) %}
    {% set is_intact = labelclock.is_evidence_intact(config.labels, config.load, label_config) %}
    {% set predictions = labelclock.add_step(query, 'predictions',
        'select 0 as set_index, ' ~ columns | join(', ') ~ ' from ' ~ predictions ~ ' as predictions where ' ~ is_intact if predictions
        else labelclock.select_predictions_at_cutoff(config, columns, is_intact)) %}
    {% set steps = labelclock.add_funnel_steps(query, predictions, columns, relations, config) %}
    {% set last_steps = labelclock.add_step(query, 'last_steps', labelclock.select_last_steps(steps, columns, config)) %}
    {% do return(dict(relations, statuses=labelclock.add_step(query, 'statuses', labelclock.select_statuses(last_steps, config)))) %}
{% endmacro %}


{#-
    The rows of bound `labels`, with `extra_columns` of the predictions, and those of get_timing_types if `is_timed`.
    `predictions` can stand in for the ledger rows of one set, and `held_days` for what add_held_days finds. Without
    `has_rival_outcomes`, outcome_in_window is not to be read, which saves a join.
-#}
{% macro select_label_rows(labels, load, extra_columns, is_timed=false, predictions=none, held_days=none, has_rival_outcomes=true) -%}
{%- if not labels -%}
    {%- do return(labelclock.no_rows(dict(labelclock.get_label_types(extra_columns), **(labelclock.get_timing_types() if is_timed else {})))) -%}
{%- endif -%}
{%- set config, query = labelclock.create_config(labels, load), labelclock.create_query() -%}
{%- set fields = ['source_name', 'score', 'decision', 'model_version', 'contract_version'] + extra_columns -%}
{%- set relations = labelclock.add_status_steps(query, config, fields, predictions) -%}
{%- set held_days = labelclock.add_held_days(query, relations.statuses, config) if held_days is none else held_days -%}
{%- set totals = labelclock.add_totals(query, relations, config, has_rival_outcomes) -%}

{%- set rows -%}
select
    label_name,
    prediction_id,
    predicted_at,
    cutoff,
    window_start,
    window_end,
    matures_at,
    status,
    {{ labelclock.as_text(labelclock.get_reason()) }} as reason,
    label,
    provisional_label,
    is_mature,
    is_held,
    is_usable,
    {%- set count = "case when is_cut_by_treatment then 0 when attribution = 'every' then coalesce({1}, 0) else coalesce({0}, 0) end"
        if 'every' in config.attributions else 'case when is_cut_by_treatment then 0 else coalesce({0}, 0) end' %}
    case when is_usable then cast({{ count.format('positive_count', 'window_positive_count') }} as bigint) end as outcome_count,
    case
        when is_usable and has_values and {{ count.format('unvalued_count', 'window_unvalued_count') }} = 0
            then {{ labelclock.as_double(count.format(labelclock.as_double('total_value'), 'window_value')) }}
    end as outcome_value,
    case when is_usable then {{ labelclock.as_double(count.format('positive_count', 'window_share')) }} end as credit,
    case
        when is_usable then not is_cut_by_treatment and coalesce(positive_count > 0{{ ' or has_positive_in_window' if totals }}, false)
    end as outcome_in_window,
    case when step_count > 1 and is_given then label end as conditional_label,
    rule_number,
    watermark as watched_through,
    definition_hash,
    {{ load.load_id }} as load_id,
    source_name as prediction_set,
    entity,
    score,
    decision,
    model_version,
    contract_version
    {%- for column in extra_columns %},
    {{ adapter.quote(column) }}
    {%- endfor %}
    {%- if is_timed %},
    {%- for name, column in {'outcome_at': 'outcome_at', 'open_at': 'provisional_at'}.items() %}
    {{ "case when attribution = 'every' and not needs_times then window_" ~ name ~ ' else ' ~ column ~ ' end'
        if 'every' in config.attributions else column }} as {{ name }},
    {%- endfor %}
    stopped_at,
    competing_at,
    coalesce(unobserved_reason, '') not in ('before_watched_since', 'no_entity') as is_followed
    {%- endif %}
from (
    select
        statuses.*,
        {%- set is_judged = 'is_mature and is_observed and not overlaps_lost_range' %}
        {{ is_judged ~ ' and held_day is not null' if held_days else 'false' }} as is_held,
        {{ is_judged }} and label is not null{{ ' and held_day is null' if held_days }} as is_usable
    from {{ relations.statuses }} as statuses
    {%- if held_days %}
    left join {{ held_days }} as held_days on evaluation_index = held_index and cast(predicted_at as date) = held_day
    {%- endif %}
) as judged
{%- if totals %}
{#- A planner can skip this join where no total is read, since it is the outermost and its keys are grouped, with none constant. #}
left join {{ totals }} as totals on prediction_id = total_id{{ ' and evaluation_index = total_index' if labels | length > 1 }}
{%- endif %}
{%- endset -%}
{{ labelclock.render_query(query, rows) }}
{%- endmacro %}


{% macro get_label_types(extra_columns) %}
    {% set types = {
        'label_name': 'text', 'prediction_id': 'text', 'predicted_at': 'timestamp', 'cutoff': 'timestamp',
        'window_start': 'timestamp', 'window_end': 'timestamp', 'matures_at': 'timestamp', 'status': 'text', 'reason': 'text',
        'label': 'int', 'provisional_label': 'int', 'is_mature': 'boolean', 'is_held': 'boolean', 'is_usable': 'boolean',
        'outcome_count': 'bigint', 'outcome_value': 'double', 'credit': 'double', 'outcome_in_window': 'boolean',
        'conditional_label': 'int', 'rule_number': 'int', 'watched_through': 'timestamp',
        'definition_hash': 'text', 'load_id': 'int', 'prediction_set': 'text', 'entity': 'text', 'score': 'double',
        'decision': 'boolean', 'model_version': 'text', 'contract_version': 'text',
    } %}
    {% for name in extra_columns %}{% do types.update({name: labelclock.ledger_columns().prediction_events.get(name, 'text')}) %}{% endfor %}
    {% do return(types) %}
{% endmacro %}


{#- For monitoring and training. `outcome_at` and `open_at` are a row's first confirmed and provisional positive. -#}
{% macro get_timing_types() %}
    {% do return(dict(dict.fromkeys(['outcome_at', 'open_at', 'stopped_at', 'competing_at'], 'timestamp'), is_followed='boolean')) %}
{% endmacro %}
