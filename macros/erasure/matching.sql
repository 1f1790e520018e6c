{#-
    Which rows belong to someone who is erased. `erased` has the `key_rows` (a relation like erased_keys), their `salt`, the
    `parts` of composite entities that they name, the `ledgers`, the `declared` project and a `load`.
-#}

{#- None if nobody was ever erased. Refuses while an erasure is unfinished. -#}
{% macro finished_erasures(ledgers) %}
    {% set erased = labelclock.read_erasures(ledgers) %}
    {% if erased and not erased.is_finished %}
        {% do labelclock.refuse('erasure ' ~ erased.erasure_id ~ ' was cut short. Finish it with `dbt run-operation erase`, which needs no arguments.') %}
    {% endif %}
    {% do return(erased) %}
{% endmacro %}


{% macro read_erasures(ledgers) %}
    {% set steps = labelclock.fetch('select * from ' ~ ledgers.erasures ~ ' order by erasure_id desc, step') %}
    {% do return(steps and {
        'erasure_id': steps[0].erasure_id | int,
        'is_finished': steps[0].step == 'finished',
        'salt': steps[0].salt,
        'parts': steps | map(attribute='key_part') | select | map('int') | unique | list,
        'ledgers': ledgers,
        'key_rows': ledgers.erased_keys,
    }) %}
{% endmacro %}


{% macro key_hash(erased, key) %}md5({{ labelclock.text_literal(erased.salt) }} || {{ key }}){% endmacro %}


{% macro is_erased_key(erased, key, key_kind, source_kind, names) -%}
    coalesce({{ labelclock.key_hash(erased, key) }} in (
        select erased_keys.key_hash from {{ erased.key_rows }} as erased_keys
        where erased_keys.key_kind = '{{ key_kind }}'
        {%- if names is not none %} and (erased_keys.source_name is null
            or (erased_keys.source_kind = '{{ source_kind }}' and erased_keys.source_name in ({{ labelclock.text_list(names) }})))
        {%- endif %}
    ), false)
{%- endmacro %}


{#- See join_keys for the escapes. -#}
{% macro is_erased_entity(erased, kind, name, entity='entity') -%}
    ({{ labelclock.is_erased_key(erased, entity, 'entity', kind, [name]) }}
    {%- for part in erased.parts %} or {{ labelclock.is_erased_key(erased,
        "split_part(replace(replace(" ~ entity ~ ", '~~', chr(1)), '~|', chr(2)), '|', " ~ part ~ ')', 'part_' ~ part, kind, [name]) }}
    {%- endfor %})
{%- endmacro %}


{#- `sets` is none for any set. -#}
{% macro is_erased_id(erased, sets, id='prediction_id') %}{{ labelclock.is_erased_key(erased, id, 'prediction_id', 'predictions', sets) }}{% endmacro %}


{#- The sets whose ids a feed's labels match on. -#}
{% macro linked_sets(declared, feed_name) %}
    {% set names = [] %}
    {% for label in declared.labels.values() %}
        {% for source in label.sources if (source.feed_name, source.match_key) == (feed_name, 'prediction_id') %}
            {% do names.append(label.set_name) %}
        {% endfor %}
    {% endfor %}
    {% do return(names | unique(case_sensitive=true) | list) %}
{% endmacro %}


{#- An outcome that names someone else's prediction keeps that link, or the prediction would turn into a 0. -#}
{% macro is_erased_link(erased, feed_name) -%}
    {%- set sets = labelclock.linked_sets(erased.declared, feed_name) or none -%}
    (({{ labelclock.is_erased_id(erased, sets) }} or {{ labelclock.is_erased_entity(erased, 'outcomes', feed_name) }})
        and not coalesce(prediction_id in (
            select others.prediction_id from {{ erased.ledgers.prediction_events }} as others
            where {{ labelclock.is_committed(erased.load) }}
            {%- if sets %} and others.source_name in ({{ labelclock.text_list(sets) }}){% endif %}
            {%- if erased.is_dry_run %} and not {{ labelclock.is_erased_id(erased, sets, 'others.prediction_id') }}{% endif %}
        ), false))
{%- endmacro %}


{#- Outcome rows, each with the keys that it may keep. It `is_wiped` if it loses its last one. -#}
{% macro with_kept_keys(erased, feed_name, rows) -%}
select
    flagged.*,
    case when not loses_link then prediction_id end as kept_prediction_id,
    case when not loses_entity then entity end as kept_entity,
    loses_entity or loses_link as is_touched,
    (loses_entity or loses_link) and (loses_link or prediction_id is null) and (loses_entity or entity is null) as is_wiped
from (
    select
        given_rows.*,
        {{ labelclock.is_erased_entity(erased, 'outcomes', feed_name) }} as loses_entity,
        {{ labelclock.is_erased_link(erased, feed_name) }} as loses_link
    from ({{ rows }}) as given_rows
) as flagged
{%- endmacro %}


{#- Rows for erased_keys: the ids by which other rows could still name the erased entities of `rows`. -#}
{% macro new_erased_ids(erased, kind, name, rows) -%}
{%- set sets = [name] if kind == 'predictions' else labelclock.linked_sets(erased.declared, name) -%}
{% call(set_name) labelclock.union_over(sets, labelclock.ledger_columns().erased_keys) %}
select distinct
    'prediction_id' as key_kind, {{ labelclock.key_hash(erased, 'prediction_id') }} as key_hash, 'predictions' as source_kind,
    {{ labelclock.text_literal(set_name) }} as source_name, {{ erased.erasure_id }} as erasure_id, {{ erased.load.load_id }} as load_id
from ({{ rows }}) as given_rows
where prediction_id is not null and {{ labelclock.is_erased_entity(erased, kind, name) }} and not {{ labelclock.is_erased_id(erased, [set_name]) }}
    {%- if kind == 'outcomes' %} and {{ labelclock.is_erased_link(erased, name) }}{% endif %}
{% endcall %}
{%- endmacro %}


{% macro record_erased_ids(erased, kind, name, rows) %}
    {% do labelclock.append_rows(erased.key_rows, labelclock.ledger_columns().erased_keys, labelclock.new_erased_ids(erased, kind, name, rows)) %}
{% endmacro %}


{#- {column: its redacted value}, over the rows of with_kept_keys. -#}
{% macro get_redacted_columns() %}
    {% set columns = {'prediction_id': 'kept_prediction_id', 'entity': 'kept_entity'} %}
    {% for column, value in dict(dict.fromkeys(['value', 'sequence', 'origin', 'definition_version', 'case_id'], 'null'),
        type="'erased'", state="'retracted'", occurred_at='coalesce(observed_at, cast(cast(occurred_at as date) as '
        ~ labelclock.column_type('timestamp') ~ '))').items() %}
        {% do columns.update({column: 'case when is_wiped then ' ~ value ~ ' else ' ~ adapter.quote(column) ~ ' end'}) %}
    {% endfor %}
    {% do return(columns) %}
{% endmacro %}
