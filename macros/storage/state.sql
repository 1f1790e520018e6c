{#- Which stored rows count. A load is committed by its row in `loads`, and the rows of any other load_id are ignored. -#}

{#- render() keeps --empty and --sample from hiding stored rows, which would turn into zeros. -#}
{% macro stored(name) %}{{ labelclock.stored_relation(name).render() }}{% endmacro %}


{#- The load writes all ledgers, so it is the one node that their readers need. It cannot ref() itself. -#}
{% macro stored_relation(name) %}
    {% if name not in labelclock.ledger_columns() %}
        {% do return(ref('labelclock', 'labelclock__' ~ name)) %}
    {% elif model is defined and model and model.name == 'labelclock__loads' %}
        {% do return(labelclock.own_ledger(name)) %}
    {% endif %}
    {% set loads = ref('labelclock', 'labelclock__loads') %}
    {% do return(labelclock.once((name, loads.render()), labelclock.locate_ledger, name, loads) if execute else loads) %}
{% endmacro %}


{% macro get_stored_ledgers() %}
    {% set ledgers = {} %}
    {% for name in labelclock.ledger_columns() %}{% do ledgers.update({name: labelclock.stored(name)}) %}{% endfor %}
    {% do return(ledgers) %}
{% endmacro %}


{% macro is_built(name) %}{% do return(execute and load_relation(labelclock.stored_relation(name)) is not none) %}{% endmacro %}


{% macro is_committed(load) -%}
    load_id <= {{ load.load_id }}{% for first, last in load.abandoned %} and load_id not between {{ first }} and {{ last }}{% endfor %}
{%- endmacro %}


{#- Spark's metastore refuses a partition filter with both kinds of quote, and never sees one on an expression. -#}
{% macro has_source_name(name) -%}
    source_name{{ " || ''" if '"' in name and "'" in name }} = {{ labelclock.text_literal(name) }}
{%- endmacro %}


{#- The rows of one revision of a source that are active at `load`: committed, not reverted and, given its `kind`, not voided. -#}
{% macro of_source(name, revision, load, kind=none) -%}
    {{ labelclock.has_source_name(name) }} and revision = {{ revision }} and {{ labelclock.is_committed(load) }}
    {%- if load.reverted_load_ids %} and load_id not in ({{ load.reverted_load_ids | join(', ') }}){% endif %}
    {%- if (kind, name) in load.voids %} and not {{ labelclock.is_voided(kind, name, load) }}{% endif %}
{%- endmacro %}


{#- A void covers the rows that were stored when it was recorded, so that a repaired row can reuse the id. -#}
{% macro is_voided(kind, name, load) -%}
    exists (
        select 1
        from (
            select event_id as voided_id, load_id as voided_through
            from {{ labelclock.stored('voided_events') }}
            where invocation_id in ({{ labelclock.text_list(load.voids[(kind, name)]) }})
        ) as voids
        where voided_id = {{ 'outcome_id' if kind == 'outcomes' else 'prediction_id' }} and voided_through >= load_id
    )
{%- endmacro %}


{#- A committed load, by default the last, with the ranges of load_id before it that were `abandoned`. -#}
{% macro read_load(loads, load_id=none) %}
    {% set query %}
        select * from {{ loads }}
        where previous_load_id <> load_id - 1 or load_id = (select max(load_id) from {{ loads }})
            {{- ' or load_id = ' ~ load_id if load_id is not none }}
        order by load_id desc
    {% endset %}
    {% set rows = labelclock.fetch(query) %}
    {% if rows and rows[0].labelclock_format > labelclock.format_version() %}
        {% do labelclock.refuse(loads ~ ' was written in format ' ~ rows[0].labelclock_format ~ ' by a newer labelclock. Upgrade the package.') %}
    {% endif %}

    {#- Of two loads that committed on top of the same one, only the later is in the chain. -#}
    {% set chain = [] %}
    {% for row in rows %}{% do chain.append(row) if not chain or row.load_id <= chain[-1].previous_load_id %}{% endfor %}
    {% set matches = chain if load_id is none else chain | selectattr('load_id', 'eq', load_id | int) | list %}
    {% if not matches %}
        {% do return(labelclock.no_load()) %}
    {% endif %}

    {% set row, abandoned = matches[0], [] %}
    {% for link in chain if link.load_id <= row.load_id and link.previous_load_id + 1 < link.load_id %}
        {% do abandoned.append([link.previous_load_id | int + 1, link.load_id | int - 1]) %}
    {% endfor %}
    {% set load = dict(labelclock.no_load(),
        load_id=row.load_id | int,
        abandoned=abandoned,
        loaded_at=labelclock.time_text(row.loaded_at),
        cutoff=labelclock.time_text(row.cutoff),
        writer=[row.project_name, row.target_name, row.target_schema],
        hash_probe=row.hash_probe,
        format=row.labelclock_format | int,
        correction_id=(row.get('last_correction_id') or 0) | int,
        problem_id=(row.get('last_problem_id') or 0) | int,
        amendment_count=(row.get('amendment_count') or 0) | int,
    ) %}
    {% for name, reader in [
        ('correction_id', labelclock.read_corrections), ('amendment_count', labelclock.read_amendments), ('problem_id', labelclock.read_problems),
    ] if load[name] %}
        {% do load.update(labelclock.once((name, loads | string, load.load_id), reader, load)) %}
    {% endfor %}
    {% do return(load) %}
{% endmacro %}


{% macro no_load() %}
    {% do return({
        'load_id': 0, 'abandoned': [], 'loaded_at': '1900-01-01 00:00:00.000000', 'cutoff': '1900-01-01 00:00:00.000000', 'format': 0,
        'correction_id': 0, 'corrected_load_id': 0, 'reverted_load_ids': [], 'voids': {},
        'amendment_count': 0, 'amendments': {}, 'problem_id': 0, 'problems': [],
    }) %}
{% endmacro %}


{#- The reverts and voids in force at `load`. `corrected_load_id` is the last load that applied one. -#}
{% macro read_corrections(load) %}
    {% set query %}
        select
            action, reverted_load_id, source_kind, source_name, invocation_id,
            coalesce(min(applied_load_id), {{ load.load_id }}) as corrected_load_id
        from {{ labelclock.stored('corrections') }}
        left join (
            select last_correction_id, min(load_id) as applied_load_id from {{ labelclock.stored('loads') }} group by last_correction_id
        ) as loads on last_correction_id >= correction_id
        where action <> 'accept' and correction_id <= {{ load.correction_id }}
        group by action, reverted_load_id, source_kind, source_name, invocation_id
        order by corrected_load_id
    {% endset %}
    {% set state = {'reverted_load_ids': [], 'voids': {}} %}
    {% for row in labelclock.fetch(query) %}
        {% do state.update(corrected_load_id=row.corrected_load_id | int) %}
        {% if row.action == 'revert' %}
            {% do state.reverted_load_ids.append(row.reverted_load_id | int) %}
        {% else %}
            {% do state.voids.setdefault((row.source_kind, row.source_name | string), []).append(row.invocation_id) %}
        {% endif %}
    {% endfor %}
    {% do return(state) %}
{% endmacro %}


{#- `amendments` maps each (set, revision) that has any to the time of its last change of entity, or ''. -#}
{% macro read_amendments(load) %}
    {% set query %}
        select source_name, revision, max(case when is_entity_changed then known_at end) as entity_changed_at
        from {{ labelclock.stored('prediction_amendments') }}
        where {{ labelclock.is_committed(load) }}
        group by source_name, revision
    {% endset %}
    {% set amendments = {} %}
    {% for row in labelclock.fetch(query) %}
        {% do amendments.update({
            (row.source_name | string, row.revision | int): labelclock.time_text(row.entity_changed_at) if row.entity_changed_at else '',
        }) %}
    {% endfor %}
    {% do return({'amendments': amendments}) %}
{% endmacro %}


{#- Each load stores all problems that are open or accepted after it. -#}
{% macro read_problems(load) %}
    {% do return({'problems': labelclock.fetch_records(
        'select * from ' ~ labelclock.stored('problem_events') ~ ' where load_id = ' ~ load.load_id ~ ' order by problem_id',
        labelclock.ledger_columns().problem_events,
    )}) %}
{% endmacro %}


{#- As fetch, with each value that `columns` types as a plain Jinja value: times as text, and whole numbers as integers. -#}
{% macro fetch_records(query, columns) %}
    {% set records = labelclock.fetch(query) %}
    {% for record in records %}
        {% for name, type in columns.items() if record.get(name) is not none and type in ['timestamp', 'int', 'bigint', 'text'] %}
            {% set value = record[name] %}
            {% do record.update({name: labelclock.time_text(value) if type == 'timestamp' else value | string if type == 'text' else value | int}) %}
        {% endfor %}
    {% endfor %}
    {% do return(records) %}
{% endmacro %}


{#- The last committed load, whose cutoff all models and guards share. -#}
{% macro last_load() %}
    {% set loads = labelclock.stored('loads') %}
    {% do labelclock.require_engine() %}
    {% set load = labelclock.read_load(loads) if labelclock.is_built('loads') else labelclock.no_load() %}
    {% set requested = var('labelclock_cutoff', none) %}
    {% if load.load_id and requested is not none and flags.WHICH not in ['compile', 'generate'] and not labelclock.is_trial_run()
        and labelclock.get_run_cutoff() != load.cutoff %}
        {% do labelclock.refuse('labelclock_cutoff is ' ~ requested ~ ', but the last load has the cutoff ' ~ load.cutoff
            ~ ' UTC and this invocation runs no load. Drop the var, select labelclock__loads too, or read labels_as_of().') %}
    {% endif %}
    {% do return(load) %}
{% endmacro %}


{% macro read_last_erasure_time(load) %}
    {% set query = 'select max(recorded_at) as erased_at from ' ~ labelclock.stored('erasures') %}
    {% set erased_at = labelclock.once('erased_at', labelclock.fetch, query)[0].erased_at %}
    {% do return(labelclock.time_text(erased_at) if erased_at else '') %}
{% endmacro %}
