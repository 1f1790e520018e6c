{#- The steps of a load that move source rows, in their order. -#}

{#- Stages each source, and compares it with the ledger. Predictions come first, since their erased ids keep other rows out. -#}
{% macro read_sources(sources, load, previous_load) %}
    {% for source in sources %}
        {% do labelclock.stage_heartbeats(source, load) if source.heartbeat %}
        {% do source.update(date_watermark=labelclock.get_date_watermark(source, load) if source.kind == 'outcomes' else none) %}
    {% endfor %}
    {% do labelclock.stage_sources(sources, load) %}

    {% for source in sources %}
        {% do source.update(staged_rows=labelclock.select_staged_rows(source), excluded_ids=source.filter and labelclock.select_excluded_ids(source)) %}
        {% do source.update(readable_rows=labelclock.select_readable_rows(source, load)) %}
        {% if source.checkpoint and load.reverted_load_ids | length > previous_load.reverted_load_ids | length %}
            {% do labelclock.restore_expired_rows(source, load, previous_load) %}
        {% endif %}
        {% if source.kind != 'outcomes' %}
            {% do labelclock.record_erased_arrivals(source) if source.erased and source.entity %}
            {% do source.update(backfill_limit=labelclock.get_backfill_limit(source)) %}
            {% do labelclock.stage_prediction_changes(source, load) if source.summary.staged_count %}
        {% elif source.checkpoint and source.is_full_read and (source.history == 'latest' or not source.deleted) %}
            {% do labelclock.stage_removed_outcomes(source, load) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro ingest_sources(sources, declared, problems, load, previous_load) %}
    {% for source in sources %}
        {% do labelclock.append_heartbeats(source, load) if source.heartbeat %}
        {% if source.summary.staged_count %}
            {% do labelclock.record_erased_arrivals(source) if source.erased and source.entity and source.kind == 'outcomes' %}
            {% do (labelclock.append_outcome_versions if source.kind == 'outcomes' else labelclock.append_predictions)(source, load) %}
            {% do labelclock.append_amendments(source, load) if source.kind == 'predictions' and source.checkpoint and source.is_reread %}
        {% endif %}
        {% if source.get('removed') and source.history == 'latest' and (source.deleted == 'retract' or source.removal_counts.filtered) %}
            {% do labelclock.append_retractions(source, load) %}
        {% endif %}
    {% endfor %}

    {% do labelclock.count_added_rows(sources, load) %}
    {% set amendment_count = sources | map(attribute='amendments_added') | sum %}
    {% if amendment_count %}
        {% do load.update(dict(labelclock.read_amendments(load), amendment_count=load.amendment_count + amendment_count)) %}
    {% endif %}
    {% for ledger in sources | selectattr('is_full_read') | selectattr('rows_added') | map(attribute='ledger') | unique %}
        {% do labelclock.after_append(labelclock.stored(ledger)) %}
    {% endfor %}

    {% for source in sources %}
        {#- A log may lose a few rows without a sign of damage. An empty source is a problem of its own. -#}
        {% set has_vanished_rows = source.get('removed') and not source.deleted and not source.is_emptied
            and source.removal_counts.vanished > (0 if source.history == 'latest' else 10) %}
        {% do source.update(has_vanished_rows=has_vanished_rows) %}
        {% if source.has_rejections or source.may_have_conflicts or has_vanished_rows or source.summary.unreadable_count or source.unreadable_heartbeats %}
            {% do labelclock.append_rejections(source, load, labelclock.get_published_watermark(source, declared, previous_load),
                labelclock.get_accepted_kinds(source, problems)) %}
            {% do source.update(has_rejections=true) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro count_added_rows(sources, load) %}
    {% set query %}
        {%- for source in sources %}
        {%- set is_added = labelclock.of_source(source.name, source.revision, load) ~ ' and load_id = ' ~ load.load_id %}
        select
            {{ loop.index0 }} as source_index,
            (select count(*) from {{ labelclock.stored(source.ledger) }} where {{ is_added }}) as rows_added,
            {%- if source.kind == 'predictions' and source.checkpoint and source.is_reread %}
            (select count(*) from {{ labelclock.stored('prediction_amendments') }} where {{ is_added }})
            {%- else %} 0{% endif %} as amendments_added,
            {%- if source.kind == 'outcomes' %}
            (select count(*) from {{ labelclock.stored(source.ledger) }} where {{ labelclock.of_source(source.name, source.revision, load) }})
            {%- else %} 0{% endif %} as stored_count,
            {%- if source.heartbeat %}
            (select count(heartbeat_at) from {{ source.staged_heartbeats }}) as heartbeats_added,
            (select count(raw_values) from {{ source.staged_heartbeats }}) as unreadable_heartbeats,
            {%- else %}
            0 as heartbeats_added,
            0 as unreadable_heartbeats,
            {%- endif %}
            {%- if source.get('changes') and source.checkpoint %}
            (select count(*) from {{ source.changes }})
            {%- else %} {{ source.summary.new_readable_count }}{% endif %} as candidate_count
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    {% endset %}
    {% set names = ['source_index', 'rows_added', 'amendments_added', 'stored_count', 'heartbeats_added', 'unreadable_heartbeats', 'candidate_count'] %}
    {% for counts in labelclock.fetch_records(query, dict.fromkeys(names, 'bigint')) %}
        {% set source = sources[counts.source_index] %}
        {#- If each candidate row was added, none lost a tie. A reread can add other rows, which would hide one. -#}
        {% set is_hiding = source.checkpoint is not none and (source.is_reread if source.kind == 'outcomes' else source.is_full_read) %}
        {% set may_have_conflicts = counts.candidate_count != counts.rows_added or is_hiding %}
        {% do source.update(dict(counts, may_have_conflicts=counts.candidate_count > 0 and may_have_conflicts)) %}
    {% endfor %}
{% endmacro %}


{#- `rejected_events` is a copy of the ledger's rows that are in a source now. -#}
{% macro publish_rejections(sources, load) %}
    {% set rejecting_sources = sources | selectattr('rows_rejected') | list %}
    {% if not rejecting_sources and not labelclock.fetch('select 1 as is_stored from ' ~ labelclock.stored('rejected_events') ~ ' limit 1') %}
        {% do return(none) %}
    {% endif %}
    {% set columns = labelclock.ledger_columns().rejected_events %}
    {% set query %}
        {% call(source) labelclock.union_over(rejecting_sources, columns) %}
        select {{ columns | join(', ') }} from ({{ labelclock.select_open_rejections(source, load) }}) as rejections where status = 'rejected'
        {% endcall %}
    {% endset %}
    {% do labelclock.replace_rows(labelclock.stored('rejected_events'), query) %}
{% endmacro %}
