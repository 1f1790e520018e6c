{#- The steps of an erasure, table by table. They cover every generation, and sources that are no longer declared. -#}

{% macro source_names(ledger) %}
    {% set names = [] %}
    {#- dbt would read a name such as 2025 as a number. -#}
    {% for row in run_query("select distinct '_' || source_name as marked from " ~ ledger) %}{% do names.append(row[0][1:]) %}{% endfor %}
    {% do return(names | sort) %}
{% endmacro %}


{% macro rows_of(ledger, name) %}select * from {{ ledger }} where source_name || '' = {{ labelclock.text_literal(name) }}{% endmacro %}


{#- Every entity that a set's predictions have had. -#}
{% macro select_predicted_entities(ledgers, name) -%}
    select prediction_id, entity from ({{ labelclock.rows_of(ledgers.prediction_events, name) }}) as predictions
    union all
    select prediction_id, entity from ({{ labelclock.rows_of(ledgers.prediction_amendments, name) }}) as amendments
{%- endmacro %}


{#- `sets` maps the values of `column` to their sets. A row with another value is matched against all sets. -#}
{% macro names_erased_id(erased, column, sets, id='prediction_id') -%}
    (({{ column }} not in ({{ labelclock.text_list(sets) }}) and {{ labelclock.is_erased_id(erased, none, id) }})
    {%- for set_name, pairs in sets.items() | groupby('1', case_sensitive=true) %}
    or ({{ column }} in ({{ labelclock.text_list(pairs | map('first') | list) }}) and {{ labelclock.is_erased_id(erased, [set_name], id) }})
    {%- endfor %})
{%- endmacro %}


{% macro is_erased_prediction(erased) -%}
    {%- set names = labelclock.source_names(erased.ledgers.prediction_events) -%}
    {{ labelclock.names_erased_id(erased, "source_name || ''", dict(zip(names, names))) }}
{%- endmacro %}


{% macro is_erased_score(erased) -%}
    {%- set scores = erased.declared.scores -%}
    {{ labelclock.names_erased_id(erased, "source_name || ''", dict(zip(scores, scores.values() | map(attribute='predictions')))) }}
{%- endmacro %}


{#-
    A version is blanked, and not removed: its time may be the proof that the feed was watched, and without it an older
    version that is about someone else would count again.
-#}
{% macro blank_outcomes(erased, feeds) %}
    {% set ledger, version_key = erased.ledgers.outcome_events, ['source_name', 'revision', 'load_id', 'outcome_id', 'version_number'] %}
    {% set versions %}
        {% call(name) labelclock.union_over(feeds, {}) %}{{ labelclock.with_kept_keys(erased, name, labelclock.rows_of(ledger, name)) }}{% endcall %}
    {% endset %}
    {% set blanked = dict(labelclock.get_redacted_columns(),
        outcome_id="case when kept_versions = 0 then 'erased-' || " ~ labelclock.key_hash(erased, 'outcome_id') ~ ' else outcome_id end') %}
    {% set changes %}
        select
            {%- for column, value in blanked.items() %}
            {{ value }} as new_{{ column }},
            {%- endfor %}
            {{ version_key | join(', ') }}
        from (
            select
                versions.*,
                count(case when is_touched then 1 end) over outcome as touched_versions,
                count(case when not is_wiped and type <> 'erased' then 1 end) over outcome as kept_versions,
                row_number() over (partition by {{ version_key | join(', ') }} order by is_touched desc) as copy_number
            from ({{ versions }}) as versions
            window outcome as (partition by source_name, revision, outcome_id)
        ) as counted
        where touched_versions > 0 and copy_number = 1
    {% endset %}
    {% do labelclock.update_rows(ledger, blanked | list, changes, labelclock.equal_on('target', 'changes', version_key)) %}
{% endmacro %}


{#-
    Raw values cannot be matched by hash, so all are removed. The next load reads each source afresh, and finds the rejected
    rows again. Missing and accepted ones stay, without their id and values.
-#}
{% macro purge_rejections(erased) %}
    {% set is_unneeded %}
        not exists (
            select 1
            from (
                select
                    rejections.*,
                    row_number() over (partition by source_kind, source_name, revision, rejection_key order by load_id desc) as recency
                from {{ erased.ledgers.rejections }} as rejections
                where {{ labelclock.is_committed(erased.load) }}
            ) as latest
            where recency = 1 and latest.status in ('missing', 'accepted')
                and {{ labelclock.equal_on('latest', 'target', ['source_kind', 'source_name', 'revision', 'rejection_key']) }}
        )
    {% endset %}
    {% do labelclock.delete_rows(erased.ledgers.rejections, is_unneeded) %}
    {% set null_text = labelclock.null_of('text') %}
    {% for name, raw_values in {'rejections': null_text, 'rejected_events': "'(hidden by an erasure until the next load)'"}.items() %}
        {% do labelclock.update_rows(erased.ledgers[name], ['event_id', 'raw_values'],
            'select ' ~ null_text ~ ' as new_event_id, ' ~ raw_values ~ ' as new_raw_values', 'true') %}
    {% endfor %}
{% endmacro %}


{% macro purge_voided_ids(erased) %}
    {% set condition %}
        not exists (
            select 1
            from (
                select prediction_id as stored_id from {{ erased.ledgers.prediction_events }}
                union all
                select outcome_id from {{ erased.ledgers.outcome_events }}
            ) as stored
            where stored_id = target.event_id
        )
    {% endset %}
    {% do labelclock.delete_rows(erased.ledgers.voided_events, condition) if labelclock.fetch(
        'select 1 as is_stored from ' ~ erased.ledgers.voided_events ~ ' limit 1') %}
{% endmacro %}


{#- (relation, columns) of the package's built tables other than the ledgers, with those that it no longer builds. -#}
{% macro derived_tables() %}
    {% set tables, relations = [], {} %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' and node.name.startswith('labelclock__') %}
        {% set is_table = node.config.materialized not in ['load', 'ledger', 'view', 'in_place_view', 'split_view', 'ephemeral'] %}
        {% set unbuilt_names = labelclock.get_optional_models() | list + ['credits', 'graded', 'graded_then']
            if node.name in ['labelclock__label_diff', 'labelclock__model_metrics', 'labelclock__labels'] else [] %}
        {% for name in ([node.alias] if is_table else []) + unbuilt_names %}
            {% do relations.update({node.schema ~ '.' ~ name: api.Relation.create(node.database, node.schema, name, type='table')}) %}
        {% endfor %}
    {% endfor %}
    {% for relation in relations.values() %}
        {% set found = load_relation(relation) %}
        {% do labelclock.recover_rewrite(relation) if found %}
        {% do tables.append((relation, labelclock.column_names(relation))) if found and not found.is_view %}
    {% endfor %}
    {% do return(tables) %}
{% endmacro %}


{% macro purge_derived(erased) %}
    {% set declared, sets = erased.declared, {'label_name': {}, 'reward_name': {}, 'cache_key': {}, 'prediction_set': {}} %}
    {% for name, label in declared.labels.items() %}
        {% do sets.label_name.update({name: label.set_name}) %}
        {% do sets.prediction_set.update({label.set_name: label.set_name}) %}
    {% endfor %}
    {% for label in labelclock.bind_labels_to_load(declared.labels.values() | list, erased.load) %}
        {% do sets.cache_key.update({label.label_key: label.set_name}) %}
    {% endfor %}
    {% for name, stream in labelclock.labels_asking(declared, 'stream').items() %}{% do sets.cache_key.update({stream.key: sets.label_name[name]}) %}{% endfor %}
    {% for name, reward in labelclock.declared_rewards(declared).items() %}{% do sets.reward_name.update({name: reward.set_name}) %}{% endfor %}

    {% for relation, columns in labelclock.derived_tables() %}
        {% set column = sets | select('in', columns) | first %}
        {% set conditions = [] %}
        {% for id in ['prediction_id', 'credited_id', 'first_example_id', 'last_example_id'] if column and id in columns %}
            {% do conditions.append(labelclock.names_erased_id(erased, column, sets[column], id)) %}
        {% endfor %}
        {% do labelclock.delete_rows(relation, conditions | join(' or ')) if conditions %}
    {% endfor %}
{% endmacro %}


{#- The rows of derived tables whose outcome version is no longer in the ledger as they have it. -#}
{% macro purge_outcome_copies(erased) %}
    {% for relation, columns in labelclock.derived_tables() if 'outcome_id' in columns and 'occurred_at' in columns %}
        {% set condition %}
            target.outcome_id is not null and not exists (
                select 1 from {{ erased.ledgers.outcome_events }} as versions
                where {{ labelclock.equal_on('versions', 'target', ['outcome_id', 'occurred_at']) }} and versions.state <> 'retracted'
                {%- if 'entity' in columns %}
                    and versions.version_number = target.version_number and (target.entity is null or versions.entity = target.entity)
                {%- elif 'match_key' in columns %}
                    and (target.match_key is null or target.match_key in (versions.entity, versions.prediction_id))
                {%- endif %}
            )
        {% endset %}
        {% do labelclock.delete_rows(relation, condition) %}
    {% endfor %}
{% endmacro %}
