{#-
    The commit protocol. It needs no transaction, lock or rename:
    1. A run appends a claim for an unused load_id, and reads the claims back. It stops if another run has the same one.
    2. It appends its rows to the ledgers under that load_id.
    3. It appends one row to `loads`. Until then readers ignore its rows, and if it dies they do so for good.
-#}

{#- The load after `previous_load`, with all recorded corrections in force. It has no claim yet. -#}
{% macro plan_next_load(ledgers, previous_load) %}
    {% set query %}
        select
            (select max(load_id) from {{ ledgers.load_claims }}) as claimed_load_id,
            (select max(correction_id) from {{ ledgers.corrections }}) as correction_id,
            {{ labelclock.hash_probe() }} as hash_probe
    {% endset %}
    {% set state = labelclock.fetch(query)[0] %}
    {% set claimed_load_id = (state.claimed_load_id or 0) | int %}
    {#- Format 1 had no claims, and a restore can lose them. Rows of runs that died must still keep their load_id. -#}
    {% set is_claim_missing = claimed_load_id < previous_load.load_id or previous_load.format < labelclock.format_version() %}
    {% set stored_load_id = labelclock.get_highest_stored_load_id(ledgers) if is_claim_missing else 0 %}
    {% set load_id = [previous_load.load_id, claimed_load_id, stored_load_id] | max + 1 %}

    {% set load = dict(previous_load,
        load_id=load_id,
        previous_load_id=previous_load.load_id,
        abandoned=previous_load.abandoned + ([[previous_load.load_id + 1, load_id - 1]] if load_id > previous_load.load_id + 1 else []),
        loaded_at=labelclock.run_time(),
        format=labelclock.format_version(),
        hash_probe=state.hash_probe | string,
        correction_id=(state.correction_id or 0) | int,
        scratch_tables=[],
    ) %}
    {% do load.update(labelclock.read_corrections(load)) if load.correction_id > previous_load.correction_id %}
    {% do return(load) %}
{% endmacro %}


{% macro get_highest_stored_load_id(ledgers) %}
    {% set query %}
        select max(load_id) as load_id
        from (
            {%- for name in labelclock.list_checked_ledgers(labelclock.format_version()) + ['checksums'] %}
            select max(load_id) as load_id from {{ ledgers[name] }} {{ 'union all' if not loop.last }}
            {%- endfor %}
        ) as ledgers
    {% endset %}
    {% do return((run_query(query).rows[0][0] or 0) | int) %}
{% endmacro %}


{% macro claim_load(ledgers, load) %}
    {% do labelclock.append_records(ledgers.load_claims, labelclock.ledger_columns().load_claims,
        [{'load_id': load.load_id, 'invocation_id': invocation_id, 'claimed_at': load.loaded_at}]) %}
    {% do labelclock.assert_no_concurrent_load(ledgers, load) %}
{% endmacro %}


{#- Where no lock holds other runs off, the later claim wins. Of two equal claims, at least the later one sees the other. -#}
{% macro assert_no_concurrent_load(ledgers, load) %}
    {% set query %}
        select load_id from {{ ledgers.load_claims }} where load_id >= {{ load.load_id }} and invocation_id <> '{{ invocation_id }}'
        union all
        select load_id from {{ ledgers.loads }} where load_id > {{ load.previous_load_id }}
    {% endset %}
    {% if labelclock.fetch(query) %}
        {% do labelclock.refuse('another run overtook load ' ~ load.load_id ~ ', so none of its rows count. Let that run finish, '
            ~ 'and schedule one load at a time.') %}
    {% endif %}
{% endmacro %}


{#- `row_counts` has the columns of `loads` that count rows. -#}
{% macro commit_load(ledgers, load, previous_load, row_counts) %}
    {% do labelclock.write_load_checksums(ledgers, load, previous_load) %}
    {% do labelclock.assert_no_concurrent_load(ledgers, load) %}
    {% do labelclock.append_records(ledgers.loads, labelclock.ledger_columns().loads, [dict(dict(load, **row_counts),
        invocation_id=invocation_id, project_name=project_name, target_name=target.name, target_schema=target.schema,
        labelclock_format=load.format, last_correction_id=load.correction_id, last_problem_id=load.problem_id,
    )]) %}
{% endmacro %}


{#- Moves `load` to a new load_id, so that the rows that it has appended so far never count. -#}
{% macro abandon_load_id(ledgers, load) %}
    {% do load.update(abandoned=load.abandoned + [[load.load_id, load.load_id]], load_id=load.load_id + 1) %}
    {% do labelclock.claim_load(ledgers, load) %}
{% endmacro %}
