{#- The operations that correct the ledgers. Each appends one row to `corrections`, deletes nothing, and applies from the next load. -#}

{#- dbt run-operation revert_load --args '{load_id: 12, confirm: true}' -#}
{% macro revert_load(load_id=none, note=none, confirm=false) %}
    {% set ledgers = labelclock.ledger_relations() %}
    {% set load = labelclock.open_corrections(ledgers, 'revert_load') %}
    {% if not modules.re.match('[0-9]{1,9}$', load_id | string) or not labelclock.read_load(ledgers.loads, load_id).load_id %}
        {% do labelclock.refuse('revert_load cannot have `load_id: ' ~ load_id ~ '`. Write a load_id from the table `loads`, up to ' ~ load.load_id ~ '.') %}
    {% elif load_id | int in load.reverted_load_ids %}
        {% do return(print('Load ' ~ load_id ~ ' is already reverted.')) %}
    {% endif %}

    {% set query %}
        {%- for name in ['prediction_events', 'prediction_amendments', 'score_events', 'outcome_events', 'heartbeats'] %}
        select '{{ name }}' as ledger_name, source_name, count(*) as row_count from {{ ledgers[name] }} where load_id = {{ load_id }} group by source_name
        {{ 'union all' if not loop.last else 'order by 1, 2' }}
        {%- endfor %}
    {% endset %}
    {% for row in labelclock.fetch(query) %}
        {% do print(row.row_count ~ ' rows of ' ~ row.ledger_name ~ ' in ' ~ row.source_name) %}
    {% else %}
        {% do print('Load ' ~ load_id ~ ' stored no rows.') %}
    {% endfor %}
    {% do print('The next load drops these rows, and reads the sources again. It keeps those that are older than every row of their source.') %}
    {% do labelclock.record_correction(ledgers, load, confirm, {'action': 'revert', 'reverted_load_id': load_id, 'note': note}) %}
{% endmacro %}


{#- dbt run-operation void_events --args '{outcomes: returns, ids: ["r1", "r2"], confirm: true}' -#}
{% macro void_events(predictions=none, outcomes=none, ids=none, note=none, confirm=false) %}
    {% set declared, ledgers, ids = labelclock.declarations(), labelclock.ledger_relations(), [ids] if ids is string else ids %}
    {% if (predictions is none) == (outcomes is none) %}
        {% do labelclock.refuse('void_events needs exactly one of `predictions` and `outcomes`, with the name of a set or feed.') %}
    {% elif not ids or ids is not sequence or ids is mapping or ids | reject('string') | list or ids | length > 10000 %}
        {% do labelclock.refuse('void_events needs `ids`: a list of up to 10000 ids in quotes, since YAML reads 0042 as a number.') %}
    {% endif %}
    {% set source = labelclock.pick(declared.feeds, outcomes, 'void_events: `outcomes`') if predictions is none
        else labelclock.pick(declared.sets, predictions, 'void_events: `predictions`') %}
    {% set load, ids = labelclock.open_corrections(ledgers, 'void_events'), ids | map('trim') | unique(case_sensitive=true) | list %}

    {% set id_list = labelclock.text_list(ids) %}
    {% set query %}
        select '_' || event_id as marked_id from ({{ labelclock.select_stored_events(source, load) }}) as stored where event_id in ({{ id_list }})
    {% endset %}
    {% set stored_ids = labelclock.fetch(query) | map(attribute='marked_id') | list %}
    {% set is_stored = dict.fromkeys(stored_ids, true) %}
    {% for id in ids if '_' ~ id not in is_stored %}
        {% do labelclock.refuse('void_events found no row with the id `' ~ id ~ '` in ' ~ source.title ~ ', or it is already void. Nothing was changed.') %}
    {% endfor %}
    {% do print(stored_ids | length ~ ' rows of ' ~ source.ledger ~ ' in ' ~ source.name) %}
    {% do print('The next load drops these rows. It takes one in again only if its content in the source has changed.') %}

    {% if confirm is true %}
        {% do labelclock.append_rows(ledgers.voided_events, labelclock.ledger_columns().voided_events,
            "select distinct event_id, '" ~ invocation_id ~ "', " ~ load.load_id ~ ' from (' ~ labelclock.select_stored_events(source, load)
            ~ ') as stored where event_id in (' ~ id_list ~ ')') %}
    {% endif %}
    {% do labelclock.record_correction(ledgers, load, confirm, {'action': 'void', 'source_kind': source.kind, 'source_name': source.name, 'note': note}) %}
{% endmacro %}


{#- dbt run-operation accept_problem --args '{problem_id: 3, outcomes: lost}' -#}
{% macro accept_problem(problem_id=none, outcomes=none, note=none) %}
    {% set ledgers = labelclock.ledger_relations() %}
    {% set load = labelclock.open_corrections(ledgers, 'accept_problem') %}
    {% set matches = load.problems | selectattr('problem_id', 'eq', problem_id | int(0)) | list %}
    {% if not matches %}
        {% do labelclock.refuse('accept_problem cannot have `problem_id: ' ~ problem_id ~ '`. Write that of an open problem: '
            ~ (load.problems | selectattr('status', 'eq', 'open') | map(attribute='problem_id') | join(', ') or 'there is none') ~ '.') %}
    {% endif %}

    {% set problem = matches[0] %}
    {% set has_outcomes = problem.source_kind == 'outcomes' and (problem.kind == 'history_lost' or problem.kind not in labelclock.list_blocking_kinds()) %}
    {% if has_outcomes and outcomes not in ['lost', 'complete'] %}
        {% do labelclock.refuse('accept_problem needs `outcomes` for this problem. Write `outcomes: lost` to keep the rows that overlap its range '
            ~ 'unusable, or `outcomes: complete` if no outcome is missing, which lets their silence count.') %}
    {% endif %}
    {% do print(problem.description) %}
    {% do labelclock.record_correction(ledgers, load, true, {
        'action': 'accept', 'problem_id': problem.problem_id, 'accepted_as': outcomes if has_outcomes else none, 'note': note,
    }) %}
{% endmacro %}


{#- The last load, with the corrections since then already in force. -#}
{% macro open_corrections(ledgers, operation_name) %}
    {% set load = labelclock.open_ledgers_for_operation(ledgers, operation_name) %}
    {% if not load.load_id %}
        {% do labelclock.refuse(operation_name ~ ' found no load. Run `dbt build` first.') %}
    {% endif %}
    {% do return(dict(labelclock.plan_next_load(ledgers, load), load_id=load.load_id, abandoned=load.abandoned)) %}
{% endmacro %}


{% macro record_correction(ledgers, load, confirm, fields) %}
    {% if confirm is not true %}
        {% do return(print('This was a dry run. To record it, add `confirm: true` to the arguments.')) %}
    {% endif %}
    {% set columns = labelclock.ledger_columns().corrections %}
    {% do labelclock.append_records(ledgers.corrections, columns, [dict(dict(dict.fromkeys(columns), **fields),
        correction_id=load.correction_id + 1, recorded_at=labelclock.run_time(), invocation_id=invocation_id, load_id=load.load_id)]) %}
    {% do labelclock.commit_writes() %}
    {% do print('Recorded as correction ' ~ (load.correction_id + 1) ~ '. It applies from the next load: run `dbt build`.') %}
{% endmacro %}
