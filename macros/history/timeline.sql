{#-
    Adds the steps that give each row's status at each cutoff `known_from` at which it can change, and returns their
    relations. Without `has_maturity`, no row ever matures. `condition` is over the columns of select_change_points.
-#}
{% macro add_timeline(query, config, has_maturity=true, condition='true') %}
    {% do labelclock.assert_calendars_cover(config) %}
    {% do query.update(is_temporal=true) %}
    {% set columns = labelclock.list_prediction_columns(config) %}
    {% set label_config = labelclock.add_step(query, 'label_config', labelclock.select_label_config(config)) %}
    {% set evidence = labelclock.add_evidence(query, config.labels, config.load) %}
    {% set relations = dict(labelclock.add_clock_steps(query, config), label_config=label_config, evidence=evidence) %}

    {% set predictions %}
    select evaluation_index, {{ columns | join(', ') }}, valid_from, valid_to
    from ({{ labelclock.select_prediction_intervals(config, columns) }}) as predictions
    inner join {{ label_config }} as label_config on predictions.set_index = label_config.set_index
    where step_index = step_count and {{ labelclock.is_evidence_intact(config.labels, config.load, label_config) }}
    {% endset %}
    {% set predictions = labelclock.add_step(query, 'predictions', predictions) %}
    {% set points %}
    select * from ({{ labelclock.select_change_points(predictions, evidence, label_config, config, columns) }}) as points
    where as_of <= {{ labelclock.time_literal(config.load.cutoff) }} and {{ condition }}
    {% endset %}
    {% set points = labelclock.add_step(query, 'points', points, is_shared=true) %}
    {% set last_steps = labelclock.add_point_steps(query, points, columns + ['as_of', 'as_until', 'is_static'], relations, config) %}

    {% set suffixes, carried = [''], ['evaluation_index', 'prediction_id', 'predicted_at', 'as_of', 'as_until', 'is_static', 'is_observed'] %}
    {% for index in range(1, config.step_counts[-1]) %}{% do suffixes.append('_' ~ index) %}{% endfor %}
    {% for suffix in suffixes %}
        {% for name in labelclock.get_step_result_types() %}{% do carried.append(name ~ suffix) %}{% endfor %}
    {% endfor %}
    {% set instants = labelclock.add_instants(query, last_steps, carried, suffixes, config) if has_maturity
        else '(select ' ~ carried | join(', ') ~ ', as_of as known_from from ' ~ last_steps ~ ' as last_steps)' %}
    {% do return(dict(relations, timeline=labelclock.add_step(query, 'timeline',
        labelclock.select_statuses(instants, config, 'matured_at@ <= known_from' if has_maturity else 'false')))) %}
{% endmacro %}


{#- Takes `points` through their funnels under `relations.evidence`, and returns the relation of their last steps. -#}
{% macro add_point_steps(query, points, columns, relations, config) %}
    {% set summary = labelclock.add_summary_step(query, relations.evidence, relations.label_config, config, points) %}
    {% set steps = labelclock.add_funnel_steps(query, points, columns, dict(relations, summary=summary, has_point_summary=true), config) %}
    {% do return(labelclock.add_step(query, 'last_steps', labelclock.select_last_steps(steps, columns, config))) %}
{% endmacro %}


{#- Each interval of `last_steps` at its start, and at each instant within it at which a step matured. -#}
{% macro add_instants(query, last_steps, carried, suffixes, config) %}
    {% set proofs = labelclock.add_step(query, 'proofs', labelclock.select_proofs(config), is_shared=true) %}
    {% set matured, columns = [last_steps], carried | list %}
    {% for suffix in suffixes %}
        {% do matured.append(labelclock.add_step(query, 'matured' ~ suffix, labelclock.select_maturity_times(matured[-1], columns, suffix, proofs))) %}
        {% do columns.append('matured_at' ~ suffix) %}
    {% endfor %}
    {% set instants %}
    select *
    from (
        select
            matured.*,
            instant_index,
            case instant_index
                {%- for suffix in suffixes %}
                when {{ loop.index }} then matured_at{{ suffix }}
                {%- endfor %}
                else as_of
            end as known_from
        from {{ matured[-1] }} as matured
        cross join (values ({{ range(suffixes | length + 1) | join('), (') }})) as instants (instant_index)
    ) as instants
    where instant_index = 0 or (as_of < known_from and known_from < as_until)
    {% endset %}
    {% do return(labelclock.add_step(query, 'instants', instants)) %}
{% endmacro %}
