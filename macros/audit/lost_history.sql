{#- A new name or `revision` starts from what its source holds now. That must include the rows of the source that it replaces. -#}

{% macro find_lost_history(source, declared, checkpoints, load, previous_load) %}
    {% set last_load_id = checkpoints.values() | map(attribute='load_id') | max %}
    {% if source.checkpoint and source.checkpoint.load_id == last_load_id %}
        {% do return([]) %}
    {% endif %}

    {% set declared_keys, replaced_names = [], labelclock.list_replaced_sources(source, declared, previous_load) %}
    {% for other in declared.sources %}{% do declared_keys.append((other.kind, other.name, other.revision)) %}{% endfor %}
    {% for key, checkpoint in checkpoints.items() if checkpoint.load_id == last_load_id and checkpoint.source_kind == source.kind
        and (key not in declared_keys or checkpoint.source_name in replaced_names) %}
        {% set predecessor = dict(source, name=checkpoint.source_name, revision=checkpoint.revision) %}
        {% set row = labelclock.fetch_records(labelclock.compare_with_predecessor(source, predecessor, load), labelclock.get_audit_types())[0] %}
        {% set is_same_source = predecessor.name == source.name or row.shared_count or (predecessor.name in replaced_names
            and fromjson(checkpoint.reading).keys() | sort == source.column_mapping.keys() | sort and key not in declared_keys) %}
        {% if is_same_source and row.actual_count < row.expected_count %}
            {% set remedy = 'Undo the change, or restore the purged rows. '
                ~ ('To keep only the later labels, move `watched_since` past the range. ' if source.kind == 'outcomes' else '')
                ~ 'To go on without those rows, ' ~ labelclock.describe_acceptance(source.kind == 'outcomes') %}
            {% do return([labelclock.create_finding('history_lost', source, 'at revision ' ~ source.revision ~ ' replaces `' ~ predecessor.name
                ~ '` at revision ' ~ predecessor.revision ~ ', and its source lacks ' ~ (row.expected_count - row.actual_count)
                ~ ' of the rows that are stored there.', remedy, row)]) %}
        {% endif %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}


{#- The sets or feeds that the source's labels used at the previous load, and use no more. -#}
{% macro list_replaced_sources(source, declared, previous_load) %}
    {% set names = [] %}
    {% for name, old in labelclock.definitions_at(labelclock.stored('label_definitions'), previous_load).items() if name in declared.labels %}
        {% set uses = [] %}
        {% for label in [old, declared.labels[name]] %}
            {% do uses.append({'predictions': [label.set_name], 'outcomes': label.sources | map(attribute='feed_name') | list, 'scores': []}[source.kind]) %}
        {% endfor %}
        {% do names.extend(uses[0] | reject('in', uses[1]) | list) if source.name in uses[1] %}
    {% endfor %}
    {% do return(names) %}
{% endmacro %}


{#- A row is kept if its id is still in the source, even outside `where`, or if another id has its time and key. -#}
{% macro compare_with_predecessor(source, predecessor, load) -%}
{%- set key = {'predictions': 'entity', 'scores': 'prediction_id', 'outcomes': 'coalesce(prediction_id, entity)'}[source.kind] -%}
{%- set fields = 'event_id, ' ~ source.event_time ~ ' as event_time, ' ~ key ~ ' as event_key' -%}
with old_rows as (
    {%- if source.kind == 'outcomes' %}
    select {{ fields }}
    from ({{ labelclock.select_current_outcomes(predecessor, load) }}) as outcomes
    where state <> 'retracted' and occurred_at >= {{ labelclock.time_literal(labelclock.define_feed(source).watched_since) }}
    {%- else %}
    select {{ fields }} from ({{ labelclock.select_stored_events(predecessor, load) }}) as stored
    {%- endif %}
),

new_rows as (
    select {{ fields }} from ({{ source.staged_rows }}) as staged
    union all
    select {{ fields }} from ({{ labelclock.select_stored_events(source, load) }}) as stored
),

compared as (
    select
        old_rows.*,
        by_id.event_id is not null{{ ' or excluded_id is not null' if source.filter }} as has_id,
        coalesce(by_id.event_time = old_rows.event_time, false) or by_key.event_key is not null as is_shared
    from old_rows
    left join (select event_id, max(event_time) as event_time from new_rows group by event_id) as by_id on old_rows.event_id = by_id.event_id
    left join (select distinct event_time, event_key from new_rows) as by_key
        on {{ labelclock.equal_on('old_rows', 'by_key', ['event_time', 'event_key']) }}
    {%- if source.filter %}
    left join ({{ source.excluded_ids }}) as excluded_ids on old_rows.event_id = excluded_id
    {%- endif %}
)

select
    count(*) as expected_count,
    count(case when has_id or is_shared then 1 end) as actual_count,
    count(case when is_shared then 1 end) as shared_count,
    min(case when not (has_id or is_shared) then event_time end) as range_start,
    {{ labelclock.add_seconds('max(case when not (has_id or is_shared) then event_time end)', 1) }} as range_end
from compared
{%- endmacro %}
