{#- The one exception to ledgers that only grow. See docs/operations.md. Each step can be run again. -#}

{% macro erase(entities=none, part=none, predictions=none, prediction_ids=none, confirm=none) %}
    {% set ledgers, declared = labelclock.ledger_relations(), labelclock.declarations() %}
    {% set load = labelclock.open_ledgers_for_operation(ledgers, 'erase') %}

    {% set earlier = labelclock.read_erasures(ledgers) %}

    {% if earlier and not earlier.is_finished %}
        {% do labelclock.finish_erasure(dict(earlier, declared=declared, load=load)) %}
        {% do print('If this call named someone else, make it again.') if entities or prediction_ids %}
        {% do return(none) %}
    {% endif %}

    {% set salt = earlier.salt if earlier else local_md5(ledgers.loads ~ load.writer) %}
    {% set erased = {
        'erasure_id': earlier.erasure_id + 1 if earlier else 1, 'salt': salt, 'parts': ((earlier.parts if earlier else []) + [part]) | select | unique | list,
        'ledgers': ledgers, 'key_rows': ledgers.erased_keys, 'declared': declared, 'load': load,
    } %}
    {% set keys = labelclock.requested_keys(declared, salt, entities, part, predictions, prediction_ids) %}
    {% set serialized_keys = [] %}
    {% for key in keys %}{% do serialized_keys.append(labelclock.to_ordered_json(key)) %}{% endfor %}
    {% set code = 'erase-' ~ local_md5('[' ~ serialized_keys | join(', ') ~ ']')[:8] %}
    {% for key in keys %}{% do key.update(erasure_id=erased.erasure_id, load_id=load.load_id) %}{% endfor %}
    {#- New checksums would hide a fault that is there already. -#}
    {% do labelclock.verify_checksums(ledgers, load) %}
    {% set counts = labelclock.count_erased(erased, keys) %}
    {% for row in counts %}
        {% do print(row.row_count ~ ' rows of ' ~ row.ledger_name ~ ' in ' ~ row.source_name) %}
    {% else %}
        {% do print('No stored row matches. An erasure would still keep these keys out.') %}
    {% endfor %}

    {% if confirm is none %}
        {% do print('This was a dry run. To erase for good, add `confirm: ' ~ code ~ '` to the arguments.') %}
        {% do return(none) %}
    {% elif confirm != code %}
        {% do labelclock.refuse('erase has a `confirm` that is not the code of this request. Nothing was changed. Leave it out for a dry run.') %}
    {% endif %}

    {#- Without a lock, the claim stops a load that is running. -#}
    {% do labelclock.claim_load(ledgers, labelclock.plan_next_load(ledgers, load)) if not labelclock.has_atomic_statements() %}
    {% set totals = {} %}
    {% for name, column in {'prediction_events': 'predictions', 'score_events': 'scores', 'outcome_events': 'outcomes'}.items() %}
        {% do totals.update({column ~ '_erased': counts | selectattr('ledger_name', 'eq', name) | map(attribute='row_count') | sum | int}) %}
    {% endfor %}
    {% do labelclock.record_erasure(erased, 'started', dict(totals, key_part=part)) %}
    {% do labelclock.append_records(ledgers.erased_keys, labelclock.ledger_columns().erased_keys, keys) %}
    {% do labelclock.finish_erasure(erased) %}
{% endmacro %}


{% macro record_erasure(erased, step, fields={}) %}
    {% set columns = labelclock.ledger_columns().erasures %}
    {% do labelclock.append_records(erased.ledgers.erasures, columns, [dict(dict.fromkeys(columns), erasure_id=erased.erasure_id, step=step,
        recorded_at=labelclock.run_time(), salt=erased.salt, invocation_id=invocation_id, **fields)]) %}
{% endmacro %}


{#- Predictions go before their outcomes, so that they never stand without them. -#}
{% macro finish_erasure(erased) %}
    {% set ledgers = erased.ledgers %}
    {% set has_keys = labelclock.fetch('select 1 as found from ' ~ ledgers.erased_keys ~ ' where erasure_id = ' ~ erased.erasure_id ~ ' limit 1') %}
    {% for name in [
        'prediction_events', 'prediction_amendments', 'score_events', 'outcome_events', 'voided_events', 'rejections', 'rejected_events',
    ] %}
        {% do labelclock.recover_rewrite(ledgers[name]) %}
    {% endfor %}

    {% for name in labelclock.source_names(ledgers.prediction_events) %}
        {% do labelclock.record_erased_ids(erased, 'predictions', name, labelclock.select_predicted_entities(ledgers, name)) %}
    {% endfor %}
    {% do labelclock.record_erased_predictions(erased) %}
    {% set is_erased_prediction = labelclock.is_erased_prediction(erased) %}
    {% do labelclock.delete_rows(ledgers.prediction_amendments, is_erased_prediction) %}
    {% do labelclock.delete_rows(ledgers.prediction_events, is_erased_prediction) %}
    {% do labelclock.purge_derived(erased) %}

    {% set feeds = labelclock.source_names(ledgers.outcome_events) %}
    {% for name in feeds %}
        {% do labelclock.record_erased_ids(erased, 'outcomes', name, labelclock.rows_of(ledgers.outcome_events, name)) %}
    {% endfor %}
    {% do labelclock.delete_rows(ledgers.score_events, labelclock.is_erased_score(erased)) %}
    {% do labelclock.purge_rejections(erased) %}
    {% do labelclock.blank_outcomes(erased, feeds) if feeds %}
    {% do labelclock.purge_outcome_copies(erased) %}
    {% do labelclock.purge_voided_ids(erased) %}
    {% do labelclock.drop_orphaned_scratch_tables(ledgers.loads) %}
    {% do labelclock.drop_tables(labelclock.beside(labelclock.own_ledger('evidence'), '__step_')) if labelclock.prefers_stored_steps() %}

    {% do labelclock.rewrite_checksums(ledgers, erased.load) %}
    {% do labelclock.record_erasure(erased, 'finished') %}
    {% do labelclock.commit_writes() %}
    {% do print('Erasure ' ~ erased.erasure_id ~ (' is finished. Run `dbt build` to bring the figures and your own models up to date.'
        if has_keys else ' was cut short before it had stored whom to erase, and erased nobody. Ask for it again.')) %}
{% endmacro %}


{% macro count_erased(erased, keys) %}
    {% set ledgers = erased.ledgers %}
    {% set asked = '(select * from ' ~ ledgers.erased_keys ~ ' union all ' ~ labelclock.select_records(keys, labelclock.ledger_columns().erased_keys) ~ ')' %}
    {% set trial = dict(erased, key_rows='trial_keys', is_dry_run=true) %}
    {% set query %}
        with trial_keys as (
            select * from {{ asked }} as asked
            {%- for name in labelclock.source_names(ledgers.prediction_events) %}
            union all
            {{ labelclock.new_erased_ids(dict(erased, key_rows=asked), 'predictions', name, labelclock.select_predicted_entities(ledgers, name)) }}
            {%- endfor %}
        )

        select ledger_name, source_name, count(*) as row_count
        from (
            select 'prediction_events' as ledger_name, source_name from {{ ledgers.prediction_events }} where {{ labelclock.is_erased_prediction(trial) }}
            union all
            select 'score_events', source_name from {{ ledgers.score_events }} where {{ labelclock.is_erased_score(trial) }}
            {%- for name in labelclock.source_names(ledgers.outcome_events) %}
            union all
            select 'outcome_events', source_name
            from ({{ labelclock.with_kept_keys(trial, name, labelclock.rows_of(ledgers.outcome_events, name)) }}) as versions
            where is_touched
            {%- endfor %}
        ) as matches
        group by ledger_name, source_name
        order by ledger_name, source_name
    {% endset %}
    {% do return(labelclock.fetch(query)) %}
{% endmacro %}
