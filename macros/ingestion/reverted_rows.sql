{#- A source cannot repair what it has purged. So the rows of newly reverted loads that are older than all of its rows are kept. -#}

{% macro restore_expired_rows(source, load, previous_load) %}
    {% set is_expired %}coalesce(
        {{ source.event_time }} < {{ labelclock.time_literal(source.summary.oldest_event_time) }}
        or {{ source.arrival_time }} < {{ labelclock.time_literal(source.summary.oldest_arrival_time) }}, true
    ){% endset %}
    {% set before_revert = dict(load, reverted_load_ids=previous_load.reverted_load_ids) %}
    {% for name, condition in [(source.ledger, is_expired)] + ([('prediction_amendments', 'true')] if source.kind == 'predictions' else []) %}
        {% set ledger = labelclock.stored(name) %}
        {% set columns = labelclock.column_names(ledger) %}
        {% set query %}
            select {{ labelclock.list_replacing(columns, {'load_id': load.load_id}) }}
            from {{ ledger }} as reverted
            where {{ labelclock.of_source(source.name, source.revision, before_revert, source.kind) }}
                and load_id in ({{ load.reverted_load_ids | join(', ') }})
                and {{ condition }}
                and not exists (select 1 from {{ source.staged }} as staged where staged.event_id = reverted.{{ source.id_column }})
        {% endset %}
        {% do labelclock.append_rows(ledger, columns, query) %}
    {% endfor %}
{% endmacro %}
