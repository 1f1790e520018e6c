{#-
    A batch is the labels whose evidence one statement computes: they have as many steps, and are stored through the same
    load. A funnel's later step reads the evidence of the earlier ones, so it is in a later batch.
-#}

{#- Each of bound `labels` and of their earlier steps, once. -#}
{% macro list_distinct_steps(labels) %}
    {% set steps = {} %}
    {% for label in labels %}
        {% for step in (labelclock.funnel(label) if label.given else [label]) %}{% do steps.setdefault(step.label_key, step) %}{% endfor %}
    {% endfor %}
    {% do return(steps.values() | list) %}
{% endmacro %}


{#- A batch that is not `is_temporal` covers only the one cutoff of its labels, which takes less work. -#}
{% macro create_batch(labels, load, table=none, since_load_id=0, is_incremental=false, is_temporal=true) %}
    {% set config = labelclock.create_config(labels, load) %}
    {% set sources = labelclock.create_source_config(config) %}
    {% set events = sources.records | rejectattr('role', 'in', ['outcome', 'prior']) | list %}
    {% do return({
        'config': config, 'sources': sources, 'table': table, 'since_load_id': since_load_id,
        'is_incremental': is_incremental, 'is_temporal': is_temporal,
        'attributions': sources.records | map(attribute='attribution') | unique | list,
        'event_attributions': events | map(attribute='attribution') | unique | list,
        'outcome_attributions': sources.records | selectattr('role', 'in', ['outcome', 'prior']) | map(attribute='attribution') | unique | list,
        'has_varying_windows': is_temporal
            and (events != [] or config.step_counts != [1] or config.sets | selectattr('has_amendments') | list != []),
    }) %}
{% endmacro %}


{#- The batches that bring `table` up to `load`, in order. `progress` is as cache_progress gives it. -#}
{% macro plan_batches(labels, load, table, progress) %}
    {% set groups, batches = {}, [] %}
    {% set erased_at = labelclock.read_last_erasure_time(load) if progress else '' %}
    {% for label in labelclock.list_distinct_steps(labelclock.bind_labels_to_load(labels, load)) %}
        {% set stored = progress.get(label.label_key, {'load_id': 0}) %}
        {% if stored.load_id < load.load_id %}
            {#- A revert, a void or an erasure can concern any row. -#}
            {% set is_incremental = stored.load_id >= [1, load.corrected_load_id] | max and stored.marked_at > erased_at %}
            {% do groups.setdefault([label.step_index, stored.load_id, is_incremental] | join(' '), {
                'step_index': label.step_index, 'since_load_id': stored.load_id, 'is_incremental': is_incremental, 'labels': [],
            }).labels.append(label) %}
        {% endif %}
    {% endfor %}
    {% for group in groups.values() | sort(attribute='step_index') %}
        {% do batches.append(labelclock.create_batch(group.labels, load, table, group.since_load_id, group.is_incremental)) %}
    {% endfor %}
    {% do return(batches) %}
{% endmacro %}


{#- Adds the steps from the ledgers to a batch's evidence, and returns their relations. models/intermediate has the same steps as models. -#}
{% macro add_evidence_steps(query, batch, earlier_evidence) %}
    {% set label_config = labelclock.add_step(query, 'label_config', labelclock.select_batch_config(batch)) %}
    {% set source_config = labelclock.add_step(query, 'source_config', labelclock.select_source_config(batch.sources)) %}
    {% set changed = batch.is_incremental and labelclock.add_step(query, 'changed_predictions',
        labelclock.select_changed_predictions(label_config, source_config, batch), is_shared=true) %}
    {% set intervals = labelclock.add_step(query, 'outcome_intervals',
        labelclock.select_outcome_intervals(labelclock.select_versions_in_scope(changed, label_config, batch), source_config, batch.is_temporal),
        is_shared=batch.sources.has_cases) %}
    {% set is_complex = batch.outcome_attributions != ['linked'] or batch.has_varying_windows %}
    {% set outcomes = labelclock.add_step(query, 'outcomes',
        labelclock.select_outcomes(intervals, batch.sources, batch.is_temporal), is_shared=is_complex) %}
    {% set candidates = labelclock.add_step(query, 'candidates',
        labelclock.select_candidates(labelclock.select_batch_predictions(changed, label_config, batch), outcomes, label_config, batch),
        is_shared=batch.has_varying_windows) %}
    {% set event_evidence = batch.event_attributions and labelclock.add_step(query, 'event_evidence',
        labelclock.select_event_evidence(candidates, outcomes, label_config, source_config, batch), is_shared=true) %}
    {% set ranges = labelclock.add_step(query, 'outcome_ranges',
        labelclock.select_outcome_ranges(candidates, event_evidence, earlier_evidence, label_config, source_config, batch),
        is_shared=batch.has_varying_windows) %}
    {% set indexed_ranges = batch.outcome_attributions != ['linked'] and labelclock.add_step(query, 'indexed_ranges',
        labelclock.select_indexed_ranges(ranges, outcomes, labelclock.list_range_columns()), is_shared=true) %}
    {% set matches = labelclock.add_step(query, 'matches',
        labelclock.select_matches(ranges, indexed_ranges, outcomes, batch.outcome_attributions, batch)) %}
    {% set outcome_evidence = labelclock.add_step(query, 'outcome_evidence', labelclock.select_evidence(matches, batch.sources.has_weights)) %}
    {% do return({'changed': changed, 'label_config': label_config,
        'evidence': labelclock.union_evidence([outcome_evidence, event_evidence] | select | list)}) %}
{% endmacro %}


{% macro select_batch_config(batch) -%}
    {{ labelclock.select_label_config(batch.config, {
        'path_seconds': 'bigint', 'dependency_seconds': 'bigint', 'history_seconds': 'bigint', 'is_unbounded': 'boolean',
    }) }}
{%- endmacro %}


{#- Each candidate's first event of each role. -#}
{% macro select_event_evidence(candidates, outcomes, label_config, source_config, batch) -%}
with event_ranges as (
    {{ labelclock.select_event_ranges(candidates, label_config, source_config) }}
),

events as (
    select * from {{ outcomes }} as outcomes where role not in ('outcome', 'prior')
),

{% if batch.event_attributions != ['linked'] -%}
indexed_event_ranges as (
    {{ labelclock.select_indexed_ranges('event_ranges', 'events', labelclock.list_range_columns()) }}
),
{%- endif %}

event_matches as (
    {{ labelclock.select_matches('event_ranges', 'indexed_event_ranges', 'events', batch.event_attributions, batch) }}
)

{{ labelclock.select_evidence('event_matches', false) }}
{%- endmacro %}
