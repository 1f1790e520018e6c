{#- The audit before the append. Its findings stop the load, since storing such rows would damage the ledgers. -#}

{% macro audit_staged_rows(sources, declared, checkpoints, load, previous_load) %}
    {% set findings = [] %}
    {% for source in sources %}
        {% set set_names = [] %}
        {% for label in declared.labels.values() if source.name in label.sources | map(attribute='feed_name') | list %}
            {% do set_names.append(label.set_name) %}
        {% endfor %}
        {% set source = dict(source, prediction_sets=sources | selectattr('kind', 'eq', 'predictions') | selectattr('name', 'in', set_names) | list) %}
        {% set summary, earlier_count = source.summary, findings | length %}
        {% set is_backdated = summary.oldest_new_time and summary.oldest_new_time <= (source.newest_stored_time or '') %}
        {% do findings.extend(labelclock.find_id_format_change(source, load)) if is_backdated %}
        {% if source.checkpoint and source.is_reread and summary.staged_count and source.kind != 'scores' %}
            {% do findings.extend(labelclock.find_key_format_change(source, load, previous_load)) %}
            {% do findings.extend(labelclock.find_cleared_withheld(source)) if source.get('withheld') and not summary.withheld_count %}
        {% endif %}
        {% do findings.extend(labelclock.find_swapped_times(source, load)) if summary.reversed_count >= 3 and 'swapped_times' not in source.tolerate %}
        {% do findings.extend(labelclock.find_mass_deletion(source)) if source.get('removed') and source.history == 'latest' %}
        {% do findings.extend(labelclock.find_lost_history(source, declared, checkpoints, load, previous_load)) if checkpoints %}
        {#- The findings above name a more specific cause. -#}
        {% if source.checkpoint and summary.staged_count > 2 and findings | length == earlier_count and 'mass_edit' not in source.tolerate %}
            {% do findings.extend(labelclock.find_outcome_mass_edit(source, declared, load, previous_load)) if source.kind == 'outcomes' %}
            {% do findings.extend(labelclock.find_entity_mass_edit(source)) if source.kind == 'predictions' and source.entity and source.is_reread %}
        {% endif %}
    {% endfor %}
    {% do return(findings) %}
{% endmacro %}


{#- NULL reads as false, so a broken column would amend every withheld row into a 0. -#}
{% macro find_cleared_withheld(source) %}
    {% set query %}
        select count(*) as expected_count, min(predicted_at) as range_start, max(predicted_at) as range_end
        from {{ source.changes }}
        where stored_is_withheld
    {% endset %}
    {% set row = labelclock.fetch_records(query, labelclock.get_audit_types())[0] %}
    {% do return([labelclock.create_finding('withheld_cleared', source,
        'has no withheld row left, though ' ~ row.expected_count ~ ' of its rows are stored as withheld.',
        'Repair the column of `withheld`. If all were really released, ' ~ labelclock.describe_acceptance(false),
        dict(row, actual_count=0))] if row.expected_count > 10 else []) %}
{% endmacro %}


{#- A few outcomes can be known in advance. A bare date occurs at its last microsecond, so it is compared by its start. -#}
{% macro find_swapped_times(feed, load) %}
    {% set query %}
        with new_rows as (
            select
                observed_at,
                case when {{ labelclock.micros_between('observed_at', 'occurred_at') }} > case
                    when mod({{ labelclock.epoch_micros('occurred_at') }} + 1, 1000000) = 0 then 90000000000 else 60000000
                end then 1 else 0 end as is_reversed
            from ({{ feed.readable_rows }}) as staged
            where not exists (
                select 1 from ({{ labelclock.select_stored_events(feed, load) }}) as stored
                where {{ labelclock.equal_on('stored', 'staged', ['event_id', 'occurred_at', 'observed_at']) }}
            )
        ),

        -- Each day splits the new rows into recent and earlier ones.
        splits as (
            select
                min(observed_at) as range_start,
                max(max(observed_at)) over () as range_end,
                sum(count(*)) over () as total_count,
                sum(count(*)) over (order by cast(observed_at as date) desc) as recent_count,
                sum(sum(is_reversed)) over (order by cast(observed_at as date) desc) as reversed_count
            from new_rows
            group by cast(observed_at as date)
        )

        select range_start, range_end, cast(reversed_count as bigint) as actual_count
        from splits
        where (reversed_count >= 3 and reversed_count = total_count)
            or (reversed_count >= 10 and reversed_count > case when recent_count = total_count then 0.5 else 0.8 end * recent_count)
        order by 2 * reversed_count - recent_count desc
        limit 1
    {% endset %}
    {% for row in labelclock.fetch_records(query, labelclock.get_audit_types()) %}
        {% do return([labelclock.create_finding('swapped_times', feed,
            'has ' ~ row.actual_count ~ ' new rows that were observed before they occurred.',
            '`occurred_at` and `observed_at` are probably swapped, or in different time zones. If these events are known in advance, '
            ~ 'add swapped_times to `tolerate` on the feed.', dict(row, expected_count=0))]) %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}


{% macro find_mass_deletion(feed) %}
    {% set counts, allowed = feed.removal_counts, var('labelclock_allow_deletions', []) %}
    {% set deleted_count = counts.expired + counts.vanished if feed.deleted == 'retract' else 0 %}
    {% if feed.name in ([allowed] if allowed is string else allowed) %}
        {% do return([]) %}
    {% elif deleted_count > feed.max_deleted_share * counts.stored and (deleted_count > 10 or (deleted_count == counts.stored and counts.stored > 1)) %}
        {% set description = 'has lost ' ~ deleted_count ~ ' of its ' ~ counts.stored ~ ' outcomes, which is more than its `max_deleted_share` of '
            ~ feed.max_deleted_share ~ '.' %}
    {% elif counts.filtered > 10 and 2 * counts.filtered > counts.stored %}
        {% set description = 'has ' ~ counts.filtered ~ ' of its ' ~ counts.stored ~ ' outcomes that no longer pass `where`.' %}
    {% else %}
        {% do return([]) %}
    {% endif %}
    {% do return([labelclock.create_finding('mass_deletion', feed, description,
        'Check that its source is whole. If those cases were really dropped, run once with the var `labelclock_allow_deletions: '
        ~ tojson([feed.name]) ~ '`.', {'expected_count': counts.stored, 'actual_count': counts.stored - deleted_count - counts.filtered})]) %}
{% endmacro %}
