{#- Signs that a feed and a prediction set are joined on the wrong key or time, which would make every label a 0 without an error. -#}

{% macro find_wrong_joins(arrivals, joins, load) %}
    {% set query %}
        select
            join_index,
            cast(sum(live_count) as bigint) as live_count,
            cast(sum(known_key_count) as bigint) as known_key_count,
            cast(sum(case when is_positive then known_key_count else 0 end) as bigint) as positive_count,
            cast(sum(case when is_positive then early_count else 0 end) as bigint) as early_count
        from (
            select
                arrivals.*,
                false
                {%- for join in joins if join.is_linked and join.positive_types %}
                or (join_index = {{ join.join_index }} and type in (
                    {%- for type in join.positive_types %}{{ labelclock.lower_case(labelclock.text_literal(type)) }}{{ ', ' if not loop.last }}{% endfor -%}
                ))
                {%- endfor %} as is_positive
            from {{ arrivals }} as arrivals
        ) as typed
        group by join_index
    {% endset %}
    {% set findings = [] %}
    {% for row in labelclock.fetch_records(query, dict.fromkeys(['join_index', 'live_count', 'known_key_count', 'positive_count', 'early_count'], 'bigint')) %}
        {% set join = joins[row.join_index] %}
        {% set fields = {'range_start': join.watched_since, 'range_end': load.loaded_at, 'held_from': join.watched_since, 'is_ongoing': true} %}
        {% if row.live_count >= 100 and not row.known_key_count and join.newest_predicted_at %}
            {% do findings.append(labelclock.create_join_finding('no_match', join,
                'has ' ~ row.live_count ~ ' live outcomes, and none has the `' ~ join.match_key ~ '` of a prediction of `' ~ join.set_name ~ '`.',
                'The two declarations probably name different keys, or write them differently.',
                dict(fields, expected_count=row.live_count, actual_count=0))) %}
        {% elif (row.live_count >= 100 and 2 * row.early_count > row.positive_count) or (row.early_count >= 20 and row.early_count == row.positive_count) %}
            {% do findings.append(labelclock.create_join_finding('early_outcomes', join,
                'has ' ~ row.early_count ~ ' of ' ~ row.positive_count ~ ' linked positives that occurred before their window in `' ~ join.set_name ~ '`.',
                '`occurred_at` is probably the wrong column (the time of the transaction, say), or in the wrong `timezone`.',
                dict(fields, expected_count=0, actual_count=row.early_count))) %}
        {% endif %}
    {% endfor %}
    {% do return(findings) %}
{% endmacro %}


{#- It holds only the labels that do not tolerate its kind, and is a warning if all do. -#}
{% macro create_join_finding(kind, join, description, cause, fields) %}
    {% set intolerant = [] %}
    {% for label in join.labels if kind not in label.tolerate %}{% do intolerant.append(label) %}{% endfor %}
    {% set remedy = cause ~ ' See unmatched_outcomes, and repair the source. If this is expected, add ' ~ kind
        ~ ' to `tolerate` on the label. Otherwise, ' ~ labelclock.describe_acceptance() %}
    {% do return(labelclock.create_finding(kind, join.feed, description, remedy,
        dict(dict(fields, prediction_set=join.set_name), **({} if intolerant else {'severity': 'warning', 'held_from': none})))) %}
{% endmacro %}
