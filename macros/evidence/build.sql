{#- How the model `evidence` is built. Its own SQL is the first batch; the others run the same steps as one query each. -#}

{#-
    The `batches` of this invocation. The step models render the batch `first`. Unless `runs_models`, that is only for
    `dbt compile` and their tests.
-#}
{% macro get_evidence_plan() %}
    {% do labelclock.stored('loads') %}
    {% do return(labelclock.once('evidence_plan', labelclock.create_evidence_plan) if execute and graph.nodes else {'batches': [], 'first': none, 'runs_models': false}) %}
{% endmacro %}


{% macro create_evidence_plan() %}
    {% set load, table, labels = labelclock.last_load(), labelclock.own_ledger('evidence'), labelclock.declarations().labels.values() | list %}
    {% do load.update(absent_slices=labelclock.absent_slices(labelclock.declarations().slices) if load.load_id else []) %}
    {% set node = graph.nodes['model.labelclock.labelclock__evidence'] %}
    {% set is_refreshed = flags.FULL_REFRESH if node.config.full_refresh is none else node.config.full_refresh %}
    {% set progress = labelclock.read_own_progress(table, load, is_refreshed) %}
    {% set batches = labelclock.plan_batches(labels, load, table.render(), progress) %}
    {% set runs_models = batches and batches[0].config.step_counts == [1] and not labelclock.prefers_stored_steps() %}
    {% set first = batches[0] if runs_models else none %}
    {% if not first and (flags.WHICH not in ['run', 'build', 'retry'] or var('labelclock_development', false)) %}
        {% set first_steps = labelclock.list_distinct_steps(labelclock.bind_labels_to_load(labels | rejectattr('given') | list, load)) %}
        {% set first = labelclock.create_batch(first_steps, load, table.render()) if first_steps else none %}
    {% endif %}
    {% do return({'batches': batches, 'first': first, 'runs_models': runs_models}) %}
{% endmacro %}


{% macro append_later_batches(relation) %}
    {% set plan = labelclock.get_evidence_plan() %}
    {% set scratch_prefix = labelclock.beside(relation, '__step_') %}
    {% for batch in (plan.batches[1:] if plan.runs_models else plan.batches) %}
        {% do labelclock.drop_tables(scratch_prefix) if labelclock.prefers_stored_steps() and loop.first %}
        {% set query = labelclock.create_query(
            labelclock.beside(scratch_prefix, invocation_id[:8] ~ '_') if labelclock.prefers_stored_steps() else none) %}
        {% set steps = labelclock.add_evidence_steps(query, batch, labelclock.select_earlier_evidence(batch)) %}
        {% set changes = labelclock.select_evidence_changes(steps.evidence, steps.changed, steps.label_config, batch) %}
        {% do labelclock.append_to_cache(relation, labelclock.render_query(query, changes), batch.config.load.load_id) %}
        {% do labelclock.drop_scratch_tables(query) %}
        {% do labelclock.after_append(relation) %}
    {% endfor %}
{% endmacro %}


{#- The evidence of bound `labels`: from the table where that covers their load, and else computed by steps of `query`. -#}
{% macro add_evidence(query, labels, load) %}
    {% set steps, relations = labelclock.list_distinct_steps(labels), [] %}
    {% set computed = steps | rejectattr('label_key', 'in', load.stored_keys) | list %}
    {% if computed | length < steps | length %}
        {% do relations.append(labelclock.add_step(query, 'stored_evidence', labelclock.select_stored_evidence(
            labelclock.stored('evidence'), load.load_id,
            steps | map(attribute='label_key') | select('in', load.stored_keys) | list if computed or steps | length == 1 else none))) %}
    {% endif %}

    {% set is_temporal = query.get('is_temporal') or labels | map(attribute='cutoff') | unique | list | length > 1 %}
    {% for step_index, batch_labels in computed | groupby('step_index') %}
        {% set batch_query = dict(query, prefix=query.prefix ~ 'step_' ~ step_index ~ '_') %}
        {% set batch = labelclock.create_batch(batch_labels | list, load, is_temporal=is_temporal) %}
        {% set evidence = labelclock.add_evidence_steps(batch_query, batch, labelclock.union_evidence(relations) if step_index > 1 else none).evidence %}
        {% do relations.append(labelclock.add_step(batch_query, 'evidence', 'select * from ' ~ evidence ~ ' as evidence', is_shared=true)) %}
    {% endfor %}
    {% do return(labelclock.union_evidence(relations)) %}
{% endmacro %}


{#- A view can outlive the evidence that it reads, and must then give no rows, not zeros. -#}
{% macro is_evidence_intact(labels, load, label_config) -%}
    {%- set stored_count = labelclock.list_distinct_steps(labels) | selectattr('label_key', 'in', load.stored_keys) | list | length -%}
    {{ labelclock.is_storage_consistent() }}
    {%- if stored_count %} and {{ stored_count }} <= (
        select count(*) from {{ labelclock.stored('evidence') }} as markers
        where load_id = {{ load.load_id }} and marked_at is not null and cache_key in (select label_key from {{ label_config }} as label_config)
    )
    {%- endif %}
{%- endmacro %}


{#- The body of a step model that the first batch does not need. -#}
{% macro select_no_step() %}select 1 as is_unused{% endmacro %}
