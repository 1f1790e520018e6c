{#-
    A load is one dbt node, so that no selection, retry or failing test can run a part of it. It stages the sources, audits
    them, appends to the ledgers, audits those, and commits. storage/commit.sql has the protocol that makes it atomic.

    Each step adds fields to the `source` dictionaries, which start as the declarations:
        open_source         fields, filter, column_mapping, checkpoint, bookmark, event_time, arrival_time
        stage_sources       is_full_read, is_reread, lookback_seconds, staged (a table), summary, next_bookmark,
                            newest_stored_time, is_emptied, read_at
        read_sources        staged_rows and readable_rows (selects), changes or removed (tables), backfill_limit
        ingest_sources      rows_added, stored_count, may_have_conflicts, has_vanished_rows, has_rejections
        audit_rejections    rows_rejected
-#}

{% materialization load, default %}
    {% set ledgers = labelclock.ledger_relations() %}
    {% set is_new = load_relation(this) is none %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {% call statement('main') %}select 1{% endcall %}
    {% if labelclock.reads_only() %}
        {% do store_raw_result('main', message=labelclock.check_borrowed_ledgers(), code='LOAD', rows_affected=0) %}
        {% do return({'relations': []}) %}
    {% endif %}

    {% do labelclock.require_version() %}
    {% do labelclock.await_writers(this) %}
    {% do labelclock.steer_planner() %}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% set result = labelclock.run_load(ledgers) %}
    {% do store_raw_result('main', message=result.message, code='LOAD', rows_affected=result.rows_added) %}
    {% set relations = labelclock.finish_relation('table', is_new) %}
    {#- After the commit, so that the problems stay on record. -#}
    {% do labelclock.refuse(result.error) if result.error %}
    {% do return(relations) %}
{% endmaterialization %}


{% macro run_load(ledgers) %}
    {% set declared = labelclock.declarations() %}
    {% do labelclock.open_ledgers(ledgers) %}
    {% set previous_load = labelclock.require_own_ledgers(ledgers.loads) %}
    {% do labelclock.assert_load_order(ledgers, previous_load) %}
    {% set load = dict(labelclock.plan_next_load(ledgers, previous_load), cutoff=labelclock.get_run_cutoff()) %}
    {% set checkpoints = labelclock.read_checkpoints(previous_load) %}
    {% set sources = labelclock.open_sources(declared, checkpoints, ledgers, load) %}
    {% do labelclock.check_dates_are_local(sources, declared.labels) %}
    {% set calendars = [] %}
    {% for calendar in declared.calendars.values() %}{% do calendars.append(labelclock.open_calendar(calendar)) %}{% endfor %}
    {% if declared.slices %}
        {% do labelclock.add_missing_columns(
            ledgers.prediction_events, dict.fromkeys(declared.slices, 'text'), labelclock.column_names(ledgers.prediction_events)) %}
    {% endif %}

    {% if not declared.labels %}
        {% do log('labelclock: no label is declared. Add labelclock_predictions, labelclock_outcomes and labelclock_labels under the '
            ~ 'top-level `vars` of dbt_project.yml; the README of the package shows the shortest form.', info=true) %}
    {% endif %}
    {% if not sources or labelclock.is_trial_run() %}
        {% do return({'rows_added': 0, 'message': 'NO LOAD', 'error': none}) %}
    {% endif %}

    {% do labelclock.claim_load(ledgers, load) %}
    {% do labelclock.drop_orphaned_scratch_tables(ledgers.loads) if load.load_id > previous_load.load_id + 1 %}
    {% set problems = labelclock.apply_acceptances(previous_load, load) %}
    {% do labelclock.read_sources(sources, load, previous_load) %}
    {% set blocking_findings = labelclock.audit_staged_rows(sources, declared, checkpoints, load, previous_load) %}
    {% if labelclock.list_unaccepted(blocking_findings, problems) %}
        {% do return(labelclock.stop_load(ledgers, blocking_findings, load, previous_load)) %}
    {% endif %}

    {% do labelclock.ingest_sources(sources, declared, problems, load, previous_load) %}
    {% for calendar in calendars %}{% do labelclock.store_calendar(ledgers.calendar_days, calendar, load) %}{% endfor %}
    {% do labelclock.store_definitions(ledgers, declared.labels, load) %}
    {% set findings = labelclock.audit_rejections(sources, load) %}
    {% do labelclock.write_checkpoints(sources, load) %}
    {% do findings.extend(labelclock.audit_ledgers(sources, declared, problems, load, previous_load)) %}
    {% do labelclock.store_problems(labelclock.merge_findings(findings, problems, load), load) %}
    {% do labelclock.drop_scratch_tables(load) %}

    {% set row_counts = {} %}
    {% for kind in ['predictions', 'scores', 'outcomes'] %}
        {% do row_counts.update({kind ~ '_added': sources | selectattr('kind', 'eq', kind) | map(attribute='rows_added') | sum}) %}
    {% endfor %}
    {% set rows_added = row_counts.values() | sum %}
    {% for name in ['heartbeats_added', 'rows_rejected'] %}{% do row_counts.update({name: sources | map(attribute=name) | sum}) %}{% endfor %}
    {% do labelclock.commit_load(ledgers, load, previous_load, row_counts) %}
    {% do labelclock.publish_rejections(sources, load) %}
    {% do labelclock.publish_problems(load) %}
    {% do return({'rows_added': rows_added, 'message': 'LOAD ' ~ load.load_id ~ ': ' ~ rows_added ~ ' rows', 'error': none}) %}
{% endmacro %}


{% macro assert_load_order(ledgers, previous_load) %}
    {% if not previous_load.load_id %}
        {% do labelclock.assert_no_orphaned_rows(ledgers) %}
    {% elif previous_load.loaded_at >= labelclock.run_time() %}
        {% do labelclock.refuse('this run started at ' ~ labelclock.run_time() ~ ' UTC, before load ' ~ previous_load.load_id ~ ' at '
            ~ previous_load.loaded_at ~ ". Another run overtook it, or this machine's clock is behind. Nothing was changed; run again.") %}
    {% endif %}
{% endmacro %}


{% macro open_sources(declared, checkpoints, ledgers, load) %}
    {% set erased = labelclock.finished_erasures(ledgers) %}
    {% set rejecting_sources, sources = labelclock.list_sources_with_rejections(load), [] %}
    {% for declaration in declared.sources %}
        {% set key = (declaration.kind, declaration.name, declaration.revision) %}
        {% do sources.append(dict(labelclock.open_source(declaration, checkpoints.get(key), load),
            erased=dict(erased, declared=declared, load=load) if erased else none, has_rejections=key in rejecting_sources)) %}
    {% endfor %}
    {% do return(sources) %}
{% endmacro %}


{#- Commits a load with no source rows and no correction, which only records why it stopped. -#}
{% macro stop_load(ledgers, findings, load, previous_load) %}
    {% do labelclock.drop_scratch_tables(load) %}
    {% set stopped_load = dict(load, correction_id=previous_load.correction_id, cutoff=previous_load.cutoff if previous_load.load_id else load.cutoff) %}
    {#- read_sources has appended the rows that a revert keeps. -#}
    {% do labelclock.abandon_load_id(ledgers, stopped_load) if load.reverted_load_ids != previous_load.reverted_load_ids %}
    {% set problems = labelclock.merge_findings(findings, previous_load.problems, stopped_load, is_stopped=true) %}
    {% do labelclock.store_problems(problems, stopped_load) %}
    {% do labelclock.commit_load(ledgers, stopped_load, previous_load, dict.fromkeys(
        ['predictions_added', 'scores_added', 'outcomes_added', 'heartbeats_added', 'rows_rejected'], 0)) %}
    {% do labelclock.publish_problems(stopped_load) %}
    {% do return({'rows_added': 0, 'message': 'STOPPED', 'error': 'the load stopped, and stored no source row. '
        ~ findings | map(attribute='description') | join(' ') ~ ' The remedy is printed above, and is in the table `problems`.'}) %}
{% endmacro %}
