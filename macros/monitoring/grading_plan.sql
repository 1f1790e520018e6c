{#-
    A large project keeps its monitoring in summaries, and grades only the rows that can have changed. Rows that were
    predicted before `settled_before` are mature, so they change only with the ledgers. A summary keeps their sums from run
    to run, and takes those of all later rows afresh.

    The state of a run is its load, cutoff, settled_before, held days and fingerprint. `graded` and each summary end with a
    marker row that holds it, so a run that died between two of them is noticed, and followed by a rebuild.
-#}

{% macro list_summaries() %}{% do return(['tallies', 'exits', 'delays', 'clues', 'hits', 'score_histogram', 'entity_buckets']) %}{% endmacro %}


{% macro get_exact_row_limit() %}
    {% do return(labelclock.read_value('the vars', 'labelclock_exact_rows', var('labelclock_exact_rows', 1000000), {'kind': 'count', 'example': '1000000'})) %}
{% endmacro %}


{% macro is_large_project() %}
    {% set query = 'select coalesce(sum(predictions_added), 0) as row_count from ' ~ labelclock.stored('loads') %}
    {% do return(labelclock.is_built('loads') and labelclock.once(query, labelclock.fetch, query)[0].row_count > labelclock.get_exact_row_limit()) %}
{% endmacro %}


{#- The `state` of this run, and the `earlier` one from which it continues. Either is none where it does not apply. -#}
{% macro get_grading_plan(run_context) %}
    {% do return(labelclock.once('grading_plan', labelclock.create_grading_plan, run_context)
        if labelclock.is_large_project() else {'state': none, 'earlier': none}) %}
{% endmacro %}


{% macro create_grading_plan(run_context) %}
    {% set load, labels = run_context.load, labelclock.bind_to_run(run_context) %}
    {% set state = {
        'load_id': load.load_id, 'loaded_at': load.loaded_at, 'cutoff': load.cutoff, 'settled_before': labelclock.get_mature_before(labels),
        'held_days': labelclock.read_held_days(labels), 'fingerprint': labelclock.get_grading_fingerprint(run_context, labels),
    } %}
    {% set stored_states = [] %}
    {% for name in labelclock.list_summaries() %}
        {% set node = graph.nodes['model.labelclock.labelclock__' ~ name] %}
        {% do stored_states.append(labelclock.read_marker(api.Relation.create(node.database, node.schema, node.alias))) %}
    {% endfor %}

    {% set earlier = stored_states[0] %}
    {% set can_continue = earlier and not flags.FULL_REFRESH and stored_states | reject('eq', earlier) | list == []
        and earlier.fingerprint == state.fingerprint and earlier.cutoff <= state.cutoff and earlier.settled_before <= state.settled_before
        and labelclock.read_load(labelclock.stored('loads'), earlier.load_id).loaded_at == earlier.loaded_at %}
    {% do return({'state': state, 'earlier': earlier if can_continue else none}) %}
{% endmacro %}


{#- All that a settled row's part in a summary depends on, apart from new ledger rows and held days. -#}
{% macro get_grading_fingerprint(run_context, labels) %}
    {#- Raise the first part when the same rows give other summaries. -#}
    {% set parts = [1, labelclock.get_guard_fingerprint(run_context)] + run_context.slices %}
    {% for label in labels %}
        {% set monitor = labelclock.monitoring().monitors[label.name] %}
        {% for name in ['period', 'grains', 'ages', 'slices', 'clusterings', 'is_weighted', 'step_seconds', 'grace_seconds'] %}
            {% do parts.append(monitor[name]) %}
        {% endfor %}
        {% for source in monitor.scores + [{'name': ''}] + monitor.further_scores %}
            {% do parts.extend([source.name, source.get('revision'), source.get('backfills'), source.get('max_delay_seconds')]) %}
        {% endfor %}
        {% do parts.append(monitor.interventions != []) %}
        {% for step in labelclock.funnel(label) %}{% do parts.append((step.overwritten_before or '') <= label.cutoff) %}{% endfor %}
    {% endfor %}
    {% do return('f' ~ local_md5(parts | join(' '))) %}
{% endmacro %}


{#- Each is a date and a label's name. The full stop keeps dbt from reading it as a time. -#}
{% macro read_held_days(labels) %}
    {% set query %}
        select distinct {{ labelclock.as_text('cast(predicted_at as date)') }} || ' ' || label_name || '.' as held_day
        from {{ labelclock.stored('labels') }}
        where status = 'provisional' and is_held
    {% endset %}
    {% set held_days = [] %}
    {% for row in (labelclock.fetch(query) if labels | selectattr('has_states') | list else []) %}
        {% do held_days.append(row.held_day[:-1]) %}
    {% endfor %}
    {% do return(held_days | sort(case_sensitive=true)) %}
{% endmacro %}


{% macro read_marker(relation) %}
    {% set has_column = load_relation(relation) is not none and 'marker' in labelclock.column_names(relation) %}
    {% set rows = labelclock.fetch('select marker from ' ~ relation.render() ~ ' where marker is not null') if has_column else [] %}
    {% do return(fromjson(rows[0].marker) if rows | length == 1 else none) %}
{% endmacro %}


{% macro get_markers() %}{% do return(graph.setdefault('labelclock markers ' ~ invocation_id, {}) if execute else {}) %}{% endmacro %}


{#- Keeps the `marker` that the model's post-hook writes, and returns its column. -#}
{% macro set_marker(marker) %}
    {% do labelclock.require_materialization(model, 'filled_table') if marker %}
    {% do labelclock.get_markers().update({model.name: marker}) %}
    {% do return(labelclock.null_of('text') ~ ' as marker') %}
{% endmacro %}


{% macro write_marker() %}
    {%- set marker = labelclock.get_markers().get(model.name) %}
    {%- if marker and not labelclock.is_trial_run() %}
    insert into {{ this.render() }} (marker) values ({{ labelclock.text_literal(labelclock.to_json(marker)) }})
    {%- endif %}
{% endmacro %}


{#- A partial selection can leave a step in another state than its readers need. -#}
{% macro refuse_stale_step(relation) %}
    {% if flags.WHICH in ['run', 'build', 'retry'] and not labelclock.is_trial_run() %}
        {% do labelclock.refuse(relation ~ ' was built for another load, or under other vars. Nothing was changed. Select labelclock__graded+.') %}
    {% endif %}
{% endmacro %}


{#- The plan under which `graded` was last built. -#}
{% macro get_graded_plan() %}
    {% set graded = labelclock.stored_relation('graded') %}
    {% set plan = labelclock.once('graded_plan', labelclock.read_marker, graded) if execute else none %}
    {% set expected_load_id = labelclock.last_load().load_id if labelclock.is_large_project() else none %}
    {% do labelclock.refuse_stale_step(graded) if (plan and plan.state.load_id) != expected_load_id %}
    {% do return(plan or {'state': none, 'earlier': none}) %}
{% endmacro %}
