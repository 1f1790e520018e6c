{#-
    Which rows the guards check. A large project checks those that can have changed since the guards last passed, and
    one of `rotation_count` parts of the others. Anything that can change any row makes the check full.
-#}

{% macro get_guard_scope(run_context) %}
    {% do return(labelclock.once('guard_scope', labelclock.create_guard_scope, run_context) if execute and graph.nodes else {'is_full': true}) %}
{% endmacro %}


{% macro create_guard_scope(run_context) %}
    {% set load, table = run_context.load, labelclock.own_ledger('checked_load') %}
    {% set row_limit = labelclock.read_value('the vars', 'labelclock_guard_rows', var('labelclock_guard_rows', 200000), {'kind': 'count', 'example': '200000'}) %}
    {% if labelclock.is_full_audit() or not load.load_id or not load_relation(table) %}
        {% do return({'is_full': true}) %}
    {% endif %}

    {% set query %}
        select checked.*, (select sum(predictions_added) from {{ labelclock.stored('loads') }}) as prediction_count from {{ table }} as checked
    {% endset %}
    {% set checked = labelclock.fetch_records(query, {
        'load_id': 'int', 'cutoff': 'timestamp', 'watermark': 'timestamp', 'prediction_count': 'bigint', 'check_count': 'int', 'fingerprint': 'text',
    }) | first %}
    {% set rotation_count = -(-(checked.prediction_count or 0) * (run_context.labels | length) // row_limit) if checked else 0 %}
    {% if rotation_count <= 1 or checked.fingerprint != labelclock.get_guard_fingerprint(run_context)
        or checked.load_id > load.load_id or checked.cutoff > load.cutoff %}
        {% do return({'is_full': true}) %}
    {% endif %}
    {% do return({'is_full': false, 'checked': checked, 'rotation_count': rotation_count, 'rotation_index': checked.check_count % rotation_count}) %}
{% endmacro %}


{#- All that the rows depend on, apart from new ledger rows, the cutoff and the watermarks. -#}
{% macro get_guard_fingerprint(run_context) %}
    {% set parts = [labelclock.stored('loads'), run_context.load.correction_id, labelclock.read_last_erasure_time(run_context.load)] %}
    {% for label in labelclock.bind_labels_to_load(run_context.labels, run_context.load) %}
        {% do parts.extend([label.name, label.label_key, label.lost_ranges | map('join') | join]) %}
    {% endfor %}
    {% do return('f' ~ local_md5(parts | join(' '))) %}
{% endmacro %}


{% macro is_in_rotation(key, scope) -%}
    {{ 'true' if scope.is_full else 'abs(mod(' ~ labelclock.row_hash([key]) ~ ', ' ~ scope.rotation_count ~ ')) = ' ~ scope.rotation_index }}
{%- endmacro %}


{#- The new predictions, and one part of the days before them. A planner applies such ranges before it evaluates `labels`. -#}
{% macro is_recent_or_in_rotation(scope, config) -%}
    {%- if scope.is_full or not scope.checked.watermark %}{% do return('true') %}{% endif -%}
    {%- set first_day = labelclock.to_day_index(config.steps | map(attribute='outcomes_watched_since') | min) -%}
    {%- set part_days = (labelclock.to_day_index(scope.checked.watermark) - first_day) // scope.rotation_count + 1 -%}
    {%- set start_day = first_day + scope.rotation_index * part_days -%}
    (predicted_at > {{ labelclock.time_literal(scope.checked.watermark) }} or predicted_at
        between {{ labelclock.time_literal(labelclock.from_day_index(start_day) if scope.rotation_index else '1800-01-01') }}
        and {{ labelclock.time_literal(labelclock.from_day_index(start_day + part_days)) }})
{%- endmacro %}


{#- A condition in which `@` stands for a load_id. -#}
{% macro is_checked_load(scope) -%}
    {%- if scope.is_full %}{% do return('true') %}{% endif -%}
    (@ > {{ scope.checked.load_id }} or mod(@, {{ scope.rotation_count }}) = {{ scope.rotation_index }})
{%- endmacro %}


{#- The predictions to check, and with `is_checked` false those that compete with them for an outcome. -#}
{% macro select_scope(scope, config, sources) -%}
{%- set checked = scope.checked -%}
{%- set maturity_seconds, mature_limits = [], ['1800-01-01'] -%}
{%- for label in config.labels -%}
    {%- do maturity_seconds.append(labelclock.get_longest_maturity(label)) -%}
    {%- set shortest = 0 if label.settings.start_type
        else labelclock.clock_bounds(label, 'horizon').shortest + labelclock.clock_bounds(label, 'grace').shortest -%}
    {%- do mature_limits.append(labelclock.shift_time(label.watermark, -shortest)) if label.watermark -%}
{%- endfor -%}
{%- set oldest_open = labelclock.shift_time(checked.watermark, -(maturity_seconds | max)) if checked.watermark else '1800-01-01' -%}
{%- set has_matured = 'predicted_at between ' ~ labelclock.time_literal(oldest_open) ~ ' and ' ~ labelclock.time_literal(mature_limits | max) -%}
select set_index as scope_index, prediction_id as scope_id, bool_or(is_changed) as is_checked
from (
    select set_index, prediction_id, is_changed
    from ({{ labelclock.select_changed_rows(config, sources, checked, has_matured) }}) as changed
    union all
    select set_index, prediction_id, true
    from ({{ labelclock.select_predictions_at_cutoff(
        config, ['prediction_id'], labelclock.is_in_rotation('coalesce(entity, prediction_id)', scope)) }}) as rotating
) as selected
group by set_index, prediction_id
{%- endmacro %}
