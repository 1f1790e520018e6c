{#- Edits of many stored rows at once that would detach outcomes from their predictions, and so turn settled 1s into 0s. -#}

{% macro find_outcome_mass_edit(feed, declared, load, previous_load) %}
    {% set keys, listed_types = ['prediction_id', 'entity'] | select('in', feed.fields) | list, [] %}
    {% for label in declared.labels.values() %}
        {% for use in label.sources if use.feed_name == feed.name %}{% do listed_types.extend(use.positive + use.negative) %}{% endfor %}
    {% endfor %}
    {% set is_listed = labelclock.has_type(listed_types | unique | list) if listed_types else 'true' %}
    {% set query %}
        with stored as (
            {{ labelclock.select_stored_among(feed, load, feed.staged) }}
        ),

        new_rows as (
            select staged.*, coalesce({{ is_listed }}, false) as is_listed
            from ({{ feed.readable_rows }}) as staged
            where not exists (
                select 1 from stored
                where stored.event_id = staged.event_id and {{ labelclock.has_same_content(feed, 'staged', 'stored') }}
            )
        ),

        old_rows as (
            select ranked.*{% for key in keys %}, count(*) over (partition by {{ key }}) as {{ key }}_count{% endfor %}
            from (
                select stored.*, row_number() over (partition by event_id order by {{ labelclock.version_order() }}) as recency
                from stored
                where event_id in (select event_id from new_rows)
            ) as ranked
            where recency = 1 and state = 'confirmed' and {{ is_listed }}
        ),

        edits as (
            select
                old_rows.event_id,
                old_rows.observed_at,
                case
                    when new_rows.state = 'retracted' then 'dropped'
                    {%- for key in keys %}
                    when old_rows.{{ key }} is not null and new_rows.{{ key }} is null then 'cleared'
                    {#- The repair of a constant spreads its rows over many keys, whereas a merge moves them to one. #}
                    {%- set is_spread = '{0}_count > 20 and 2 * count(*) over (partition by old_rows.{0}, new_rows.{0}) <= {0}_count'.format(key) %}
                    when old_rows.{{ key }} <> new_rows.{{ key }}
                        and not {{ labelclock.is_key_repair(feed, key, 'old_rows', 'new_rows', '(' ~ is_spread ~ ')', load, previous_load) }}
                        then case when new_rows.occurred_at > greatest(old_rows.observed_at, old_rows.occurred_at) then 'reused' else 'rekeyed' end
                    {%- endfor %}
                    when not new_rows.is_listed
                        then case when new_rows.observed_at <= old_rows.observed_at then 'retyped' else 'dropped' end
                end as edit
            from new_rows
            inner join old_rows on new_rows.event_id = old_rows.event_id
        )

        select
            edit, count(distinct event_id) as actual_count, min(event_id) as example, (select count(*) from new_rows) as new_count,
            min(observed_at) as range_start, max(observed_at) as range_end
        from edits
        where edit is not null
        group by edit
        order by actual_count desc, edit
    {% endset %}

    {% set stored_count = feed.bookmark.rows[0] | int %}
    {% for row in labelclock.fetch_records(query, labelclock.get_audit_types()) %}
        {% set limit, description = {
            'reused': ([2, row.new_count / 2] | max, 'ids that now name another, later event, as when a sequence restarts'),
            'cleared': ([10, 0.001 * stored_count] | max, 'stored outcomes whose key became empty'),
            'retyped': ([20, 0.1 * stored_count] | max, 'stored outcomes whose `type` became one that no label lists, with no later `observed_at`'),
            'rekeyed': ([20, 0.25 * stored_count] | max, 'stored outcomes whose key changed'),
            'dropped': ([20, 0.8 * stored_count] | max, 'stored outcomes that were retracted, or got a `type` that no label lists'),
        }[row.edit] %}
        {% if row.actual_count > limit %}
            {% do return([labelclock.create_mass_edit_finding(feed, description, row)]) %}
        {% endif %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}


{#- Logins amend entities one by one. A redaction merges many into one value, and a new hash replaces nearly all. -#}
{% macro find_entity_mass_edit(prediction_set) %}
    {% set query %}
        select
            cast(sum(row_count) as bigint) as actual_count, max(old_entity_count) as duplicate_count,
            cast(sum(old_entity_count) as bigint) as shared_count,
            min(example) as example, min(range_start) as range_start, max(range_end) as range_end
        from (
            select
                count(*) as row_count, count(distinct stored_entity) as old_entity_count, min(event_id) as example,
                min(predicted_at) as range_start, max(predicted_at) as range_end
            from {{ prediction_set.changes }}
            where stored_entity is not null and stored_entity is distinct from entity
            group by entity
        ) as new_entities
        having count(*) > 0
    {% endset %}
    {% for row in labelclock.fetch_records(query, labelclock.get_audit_types()) %}
        {% if row.duplicate_count > 20 and 2 * row.duplicate_count > row.shared_count %}
            {% do return([labelclock.create_mass_edit_finding(prediction_set,
                'stored rows whose `entity` changed, and ' ~ row.duplicate_count ~ ' entities became one value', row)]) %}
        {% elif row.actual_count > [100, 0.8 * prediction_set.bookmark.rows[0] | int] | max %}
            {% do return([labelclock.create_mass_edit_finding(prediction_set, 'stored rows whose `entity` changed', row)]) %}
        {% endif %}
    {% endfor %}
    {% do return([]) %}
{% endmacro %}


{% macro create_mass_edit_finding(source, description, row) %}
    {% do return(labelclock.create_finding('mass_edit', source, 'has ' ~ row.actual_count ~ ' ' ~ description ~ '.',
        'Repair the source or its staging model. If it archives or redacts old rows, leave those out of the staging model'
        ~ (' and write `deleted: keep`' if source.kind == 'outcomes' else '') ~ '. If the stored values were wrong, '
        ~ labelclock.describe_acceptance(false) ~ ' If that is routine, add mass_edit to `tolerate`.',
        dict(row, expected_count=0, example='For example, the id ' ~ row.example ~ '.'))) %}
{% endmacro %}
