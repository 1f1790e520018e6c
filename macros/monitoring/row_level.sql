{#- In a large project `graded` has only the changes. The labels that need each row get theirs from `all_graded`. -#}

{% macro get_graded_rows() %}
    {% set graded, all_graded = ref('labelclock__graded'), ref('labelclock__all_graded') %}
    {% set state, names = labelclock.get_graded_plan().state, labelclock.list_row_level_labels() %}
    {% if state %}
        {% set marker = labelclock.once('all_graded', labelclock.read_marker, all_graded) %}
        {% do labelclock.refuse_stale_step(all_graded) if not marker or marker.state != state or names | reject('in', marker.names) | list %}
    {% endif %}
    {% do return(all_graded if state else graded) %}
{% endmacro %}


{#- The names of the labels whose metrics come from the summaries. A report is permanent, so a run that publishes has none. -#}
{% macro list_binned_labels() %}
    {% set query %}
        select '_' || label_name as marked_name
        from {{ labelclock.stored('tallies') }}
        where grain = 'overall' and is_usable and label_name not in (
            -- The bins do not tell these scores apart.
            select label_name from {{ labelclock.stored('rank_metrics') }}
            where grain in ('overall', 'model_version') and (roc_auc_error > 0.001 or average_precision_error > 0.01)
        )
        group by label_name
        having sum(row_count) > {{ labelclock.get_exact_row_limit() if execute }}
    {% endset %}
    {% set names = [] %}
    {% if labelclock.is_large_project() and labelclock.is_built('rank_metrics') and var('labelclock_publish', none) is none %}
        {% for row in labelclock.once(query, labelclock.fetch, query) %}{% do names.append(row.marked_name[1:]) %}{% endfor %}
    {% endif %}
    {% do return(names) %}
{% endmacro %}


{#- The names of the labels of which some model reads every row. -#}
{% macro list_row_level_labels() %}
    {% set monitoring, binned_names, names = labelclock.monitoring(), labelclock.list_binned_labels(), [] %}
    {% set query = 'select 1 as is_stored from ' ~ labelclock.stored('reports') ~ ' limit 1' %}
    {% set has_reports = binned_names and var('labelclock_restate', none) != [] and labelclock.once(query, labelclock.fetch, query) %}
    {% for question in labelclock.questions(monitoring) %}{% do names.extend([question.label_name, question.given_label]) %}{% endfor %}
    {% for name, monitor in monitoring.monitors.items() %}
        {% do names.extend([name, monitor.proxy_for]) if has_reports or monitor.proxy_for or name not in binned_names %}
    {% endfor %}
    {% do return(names | select | list) %}
{% endmacro %}


{#- The start of the first day that the evaluation window of any of `labels` reaches. -#}
{% macro read_window_start(labels) %}
    {% set monitoring = labelclock.monitoring() %}
    {% set monitors = dict(monitoring.monitors.items() | selectattr(0, 'in', labels | map(attribute='name') | list)) %}
    {% set query %}
        select coalesce(max(max_age_days), 0) as max_age_days
        from ({{ labelclock.select_evaluation_windows(dict(monitoring, monitors=monitors)) }}) as windows
    {% endset %}
    {% do return(labelclock.from_day_index(labelclock.to_day_index(labels[0].cutoff) - labelclock.fetch(query)[0].max_age_days | int - 1)) %}
{% endmacro %}
