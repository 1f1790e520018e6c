{#- Outcomes that are stored and no longer in the source. Only a full read can find them. -#}

{#-
    Sets `removed` to their current versions, each with a `removal`: `filtered` if it now fails `where`, `expired` if it is
    older than every row of the source, and else `vanished`. `removal_counts` counts them, and all outcomes as `stored`.
-#}
{% macro stage_removed_outcomes(feed, load) %}
    {% set query %}
        select
            outcomes.*,
            case
                {%- if feed.filter %}
                when excluded_id is not null then 'filtered'
                {%- endif %}
                when occurred_at < {{ labelclock.time_literal(feed.summary.oldest_event_time) }}
                    or {{ feed.arrival_time }} < {{ labelclock.time_literal(feed.summary.oldest_arrival_time) }} then 'expired'
                else 'vanished'
            end as removal
        from ({{ labelclock.select_current_outcomes(feed, load) }}) as outcomes
        {%- if feed.filter %}
        left join ({{ feed.excluded_ids }}) as excluded_ids on event_id = excluded_id
        {%- endif %}
        -- A row that is rejected is still there.
        where state <> 'retracted' and not exists (select 1 from {{ feed.staged }} as staged where staged.event_id = outcomes.event_id)
    {% endset %}
    {% set removed = labelclock.store_scratch_rows(load, 'removed_' ~ feed.index, query) %}
    {% set counts_query %}
        select removal, count(*) as outcome_count from {{ removed }} group by removal
        union all
        select 'stored', count(*) from ({{ labelclock.select_current_outcomes(feed, load) }}) as outcomes where state <> 'retracted'
    {% endset %}
    {% set counts = {'filtered': 0, 'expired': 0, 'vanished': 0} %}
    {% for removal, outcome_count in run_query(counts_query) %}{% do counts.update({removal: outcome_count | int}) %}{% endfor %}
    {% do feed.update(removed=removed, removal_counts=counts) %}
{% endmacro %}


{% macro select_excluded_ids(source) -%}
    select distinct {{ labelclock.read_key('raw_id', source.fields.id.kind) }} as excluded_id
    from ({{ labelclock.raw_rows(source, is_excluded=true) }}) as raw
{%- endmacro %}


{#- A retraction is an edit: it is known from this load, and proves nothing about the feed. -#}
{% macro append_retractions(feed, load) %}
    {% set columns = labelclock.ledger_columns().outcome_events %}
    {% set query %}
        select {{ labelclock.list_replacing(columns, {
            'state': "'retracted'", 'version_number': 'version_count + 1', 'replaces_version': 'version_number',
            'edit_number': 'edit_number + 1', 'known_at': 'greatest(known_at, ' ~ labelclock.time_literal(load.loaded_at) ~ ')',
            'load_id': load.load_id,
        }) }}
        from {{ feed.removed }} as removed
        inner join (
            select outcome_id as counted_id, max(version_number) as version_count
            from {{ labelclock.stored('outcome_events') }}
            where {{ labelclock.of_source(feed.name, feed.revision, dict(load, reverted_load_ids=[])) }}
            group by outcome_id
        ) as version_counts on event_id = counted_id
        where {{ 'true' if feed.deleted == 'retract' else "removal = 'filtered'" }}
    {% endset %}
    {% do labelclock.append_rows(labelclock.stored('outcome_events'), columns, query) %}
{% endmacro %}
