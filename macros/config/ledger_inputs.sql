{#- The ledger rows that a configuration refers to. -#}

{% macro list_prediction_columns(config, extra_columns=[]) %}
    {% set columns = [] %}
    {% for name in (['prediction_id', 'entity', 'predicted_at', 'is_eligible', 'is_withheld'] + config.clock_slices + extra_columns) | unique %}
        {% do columns.append(adapter.quote(name) if name.startswith('slice_') or name == 'rank' else name) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}


{#- Each set's predictions as they were known at its cutoff. -#}
{% macro select_predictions_at_cutoff(config, columns, condition='true') -%}
    {%- for prediction_set in config.sets %}
    select {{ prediction_set.set_index }} as set_index, {{ columns | join(', ') }}
    from ({{ labelclock.stored_predictions(prediction_set, config.load) }}) as predictions
    where predicted_at <= {{ labelclock.time_literal(prediction_set.cutoff) }} and {{ condition }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{#- One row for each prediction and each interval of cutoffs between its amendments. -#}
{% macro select_prediction_intervals(config, columns, condition='true') -%}
    {%- for prediction_set in config.sets %}
    select
        {{ prediction_set.set_index }} as set_index, {{ columns | join(', ') }},
        {%- if prediction_set.has_amendments %}
        greatest(predicted_at, valid_from) as valid_from, coalesce(valid_to, {{ labelclock.get_max_time() }}) as valid_to
    from ({{ labelclock.select_prediction_versions(prediction_set, config.load) }}) as predictions
    where (valid_to is null or predicted_at < valid_to) and {{ condition }}
        {%- else %}
        predicted_at as valid_from, {{ labelclock.get_max_time() }} as valid_to
    from ({{ labelclock.stored_predictions(prediction_set, config.load) }}) as predictions
    where {{ condition }}
        {%- endif %}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{#- Every version of every outcome of `feeds`. -#}
{% macro select_outcome_versions(feeds, load) -%}
    {%- for feed in feeds %}
    select {{ feed.feed_index }} as feed_index, outcome_events.*
    from {{ labelclock.stored('outcome_events') }} as outcome_events
    where {{ labelclock.of_source(feed.feed_name, feed.feed_revision, load, 'outcomes') }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
