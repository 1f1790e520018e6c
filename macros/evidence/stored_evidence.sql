{#- The table `evidence` only grows. A row that no longer holds gets a void copy, under the load that found so. -#}

{% macro get_stored_evidence_columns() %}{% do return(dict(labelclock.get_evidence_columns(), is_void='boolean')) %}{% endmacro %}


{% macro list_evidence_keys() %}{% do return(['cache_key', 'prediction_id', 'role', 'feed_name', 'outcome_id', 'valid_from']) %}{% endmacro %}


{#- The rows of `label_keys` that hold at `load_id`. Without `label_keys`, those of all labels. -#}
{% macro select_stored_evidence(table, load_id, label_keys=none, condition='true') -%}
{%- set keys = labelclock.list_evidence_keys() -%}
{%- set is_selected = 'load_id <= ' ~ load_id ~ ' and ' ~ condition ~ (" and cache_key in ('" ~ label_keys | join("', '") ~ "')" if label_keys else '') -%}
select evidence.cache_key as label_key, {{ labelclock.columns_of('evidence', labelclock.get_evidence_columns()) }}
from (select * from {{ table }} as evidence where not is_void and {{ is_selected }}) as evidence
left join (
    select {{ keys | join(', ') }}, max(load_id) as voided_load_id
    from {{ table }} as evidence
    where is_void and {{ is_selected }}
    group by {{ keys | join(', ') }}
) as voids on {{ labelclock.equal_on('evidence', 'voids', keys) }}
-- A row that replaces a void one has the same load_id as the void copy.
where evidence.load_id >= coalesce(voided_load_id, 0)
{%- endmacro %}


{#- The stored evidence of the earlier steps of a batch's labels, or none. -#}
{% macro select_earlier_evidence(batch) -%}
    {%- set steps = batch.config.steps | rejectattr('step_index', 'eq', batch.config.step_counts[-1]) | list -%}
    {%- if not steps %}{% do return(none) %}{% endif -%}
    ({{ labelclock.select_stored_evidence(batch.table, batch.config.load.load_id, steps | map(attribute='label_key') | unique | list) }})
{%- endmacro %}


{#- The rows to append so that the stored evidence of a batch becomes `evidence`, with a marker for each label. -#}
{% macro select_evidence_changes(evidence, changed, label_config, batch) -%}
{%- set columns = labelclock.get_evidence_columns() | list -%}
{%- set label_keys = batch.config.labels | map(attribute='label_key') | list -%}
{%- set changes -%}
    {%- if batch.since_load_id %}
    select label_key, {{ columns | join(', ') }}, bool_or(is_stored) as is_void
    from (
        select evidence.*
        from (
            select label_key, {{ columns | join(', ') }}, false as is_stored from {{ evidence }} as evidence
            union all
            select stored.*, true
            from ({{ labelclock.select_stored_evidence(batch.table, batch.since_load_id, label_keys,
                'prediction_id in (select prediction_id from ' ~ changed ~ ' as changed)' if batch.is_incremental else 'true') }}) as stored
        ) as evidence
        {%- if batch.is_incremental %}
        inner join (
            select label_key, prediction_id, valid_from, valid_to
            from {{ changed }} as changed
            inner join {{ label_config }} as label_config on changed.evaluation_index = label_config.evaluation_index
            where is_changed and step_index = step_count
        ) as changed
            on {{ labelclock.equal_on('evidence', 'changed', ['label_key', 'prediction_id']) }}
                and changed.valid_from <= evidence.valid_from and evidence.valid_from < changed.valid_to
        {%- endif %}
    ) as both_sides
    group by label_key, {{ columns | join(', ') }}
    -- A row that is on both sides is unchanged.
    having bool_or(is_stored) = bool_and(is_stored)
    {%- else %}
    select label_key, {{ columns | join(', ') }}, false as is_void from {{ evidence }} as evidence
    {%- endif %}
{%- endset -%}
{{ labelclock.select_cache_rows(batch.table, changes, labelclock.get_stored_evidence_columns(), label_keys, batch.since_load_id, batch.config.load) }}
{%- endmacro %}
