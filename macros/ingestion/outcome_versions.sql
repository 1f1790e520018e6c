{#-
    Stores the new versions of a feed's outcomes. An edit is a version whose own observed_at and sequence do not put it
    after the version that it replaces. It inherits that version's rank, and is known only from this load.
-#}

{% macro append_outcome_versions(feed, load) %}
    {% set load_time = labelclock.time_literal(load.loaded_at) %}
    {% set query %}
        with staged as (
            select readable.*, case state when 'provisional' then 1 when 'confirmed' then 2 else 3 end as state_rank
            from ({{ feed.readable_rows }}) as readable
        ),

        stored as (
            select * from ({{ labelclock.select_stored_among(feed, load, feed.staged) }}) as stored where {{ 'true' if feed.checkpoint else 'false' }}
        ),

        {{ labelclock.compare_with_snapshot(feed) if feed.history == 'latest' else labelclock.compare_with_log(feed) }}

        -- Reverted and voided versions keep their numbers.
        version_counts as (
            select outcome_id as event_id, max(version_number) as version_count
            from {{ labelclock.stored('outcome_events') }}
            where {{ labelclock.of_source(feed.name, feed.revision, dict(load, reverted_load_ids=[])) }}
                and {{ 'outcome_id in (select event_id from staged)' if feed.checkpoint else 'false' }}
            group by outcome_id
        ),

        stamped as (
            select new_versions.*, coalesce(observed_at, {{ load_time }}) as stamped_at, coalesce(version_count, 0) as version_count
            from new_versions
            left join version_counts on new_versions.event_id = version_counts.event_id
        )

        select
            event_id, prediction_id, entity, type, state, value, occurred_at, stamped_at, sequence, origin, definition_version, case_id,
            version_count + row_number() over (partition by event_id order by stamped_at, sequence nulls first, state_rank),
            replaced_version,
            case when is_edit then greatest(stamped_at, {{ load_time }}) else stamped_at end as known_at,
            case when is_edit then replaced_time else stamped_at end as rank_time,
            case when is_edit then replaced_sequence else sequence end as rank_sequence,
            case when is_edit then replaced_state else state_rank end as rank_state,
            case when is_edit then replaced_edit_number + 1 else 0 end as edit_number,
            {{ labelclock.stamp_load(feed, load) }}
        from stamped
    {% endset %}
    {% do labelclock.append_rows(labelclock.stored('outcome_events'), labelclock.ledger_columns().outcome_events, query) %}
{% endmacro %}


{#- For `history: latest`, from `staged` and `stored` to `new_versions`. The source's highest-ranking row of an id becomes current. -#}
{% macro compare_with_snapshot(feed) -%}
current_versions as (
    select *
    from (select stored.*, row_number() over (partition by event_id order by {{ labelclock.version_order() }}) as recency from stored) as ranked
    where recency = 1
),

compared as (
    select
        staged.*,
        current_versions.version_number as current_version,
        current_versions.rank_time as replaced_time,
        current_versions.rank_sequence as replaced_sequence,
        current_versions.rank_state as current_state,
        current_versions.edit_number as replaced_edit_number,
        case when {{ labelclock.has_same_content(feed, 'staged', 'current_versions') }} then 1 else 0 end as is_current,
        case when stored.event_id is not null then 1 else 0 end as is_stored
    from staged
    left join stored on staged.event_id = stored.event_id and {{ labelclock.has_same_content(feed, 'staged', 'stored') }}
    left join current_versions on staged.event_id = current_versions.event_id
),

-- Of rows that tie on every ordering rule only the first counts. The others are copies or conflicts.
ranked as (
    select
        first_copies.*,
        row_number() over (partition by event_id order by observed_at desc, sequence desc nulls last, state_rank desc) as source_rank,
        first_value(is_current) over (partition by event_id order by observed_at desc, sequence desc nulls last, state_rank desc)
            as is_top_current,
        max(is_current) over (partition by event_id) as has_current
    from (
        select
            compared.*,
            row_number() over (
                partition by event_id, observed_at, sequence, state_rank
                order by is_current desc, is_stored desc, {{ labelclock.get_content_order(feed) }}
            ) as copy_number
        from compared
    ) as first_copies
    where copy_number = 1
),

new_versions as (
    select
        ranked.*,
        case when source_rank = 1 and has_current = 0 then current_version end as replaced_version,
        greatest(current_state, state_rank) as replaced_state,
        source_rank = 1 and current_version is not null and observed_at is not null and case
            when observed_at <> replaced_time then observed_at < replaced_time
            when sequence is distinct from replaced_sequence then coalesce(sequence < replaced_sequence, sequence is null)
            else has_current = 0 or state_rank <= current_state
        end as is_edit
    from ranked
    -- Under `load_time`, a lower row stored by itself would get a later time than the top row, and outrank it.
    where case when source_rank = 1 then is_current = 0 else is_stored = 0 and (observed_at is not null or is_top_current = 0) end
),
{%- endmacro %}


{#-
    For `history: complete`, from `staged` and `stored` to `new_versions`. A log loses old rows without meaning anything by
    it. So a new row replaces a version that has left the source only if the two share observed_at and sequence.
-#}
{% macro compare_with_log(feed) -%}
{%- set version_key = 'event_id, observed_at, sequence' -%}
active_versions as (
    select *
    from stored
    where not exists (
        select 1 from stored as later where later.event_id = stored.event_id and later.replaces_version = stored.version_number
    )
),

compared as (
    select staged.*, active_versions.version_number as unchanged_version
    from staged
    left join active_versions
        on staged.event_id = active_versions.event_id and {{ labelclock.has_same_content(feed, 'staged', 'active_versions') }}
),

-- Of rows that tie on every ordering rule only the first counts. The others are copies or conflicts.
new_rows as (
    select
        copies.*,
        {{ 'row_number() over (partition by ' ~ version_key ~ ' order by state_rank desc)' if feed.checkpoint else 0 }} as replacement_rank
    from (
        select
            compared.*,
            row_number() over (
                partition by {{ version_key }}, state_rank order by unchanged_version nulls last, {{ labelclock.get_content_order(feed) }}
            ) as copy_number
        from compared
    ) as copies
    where copy_number = 1 and unchanged_version is null
),

removed_versions as (
    select active_versions.*, row_number() over (partition by {{ version_key }} order by {{ labelclock.version_order() }}) as replacement_rank
    from active_versions
    where not exists (
        select 1 from compared
        where compared.event_id = active_versions.event_id and compared.unchanged_version = active_versions.version_number
    )
),

replacements as (
    select
        new_rows.*,
        removed_versions.event_id is not null as is_edit,
        removed_versions.version_number as replaced_version,
        removed_versions.rank_time as replaced_time,
        removed_versions.rank_sequence as replaced_sequence,
        removed_versions.rank_state as replaced_state,
        removed_versions.edit_number as replaced_edit_number
    from new_rows
    left join removed_versions
        on {{ labelclock.equal_on('new_rows', 'removed_versions', ['event_id', 'observed_at', 'replacement_rank']) }}
            and new_rows.sequence is not distinct from removed_versions.sequence
),

-- A replaced version that returns beside its successor is only a copy.
new_versions as (
    select *
    from replacements
    where not exists (
        select 1 from stored
        where stored.event_id = replacements.event_id and replacements.replaced_version is null
            and {{ labelclock.has_same_content(feed, 'replacements', 'stored') }}
    )
),
{%- endmacro %}
