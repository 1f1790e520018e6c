{#- Adds the days on which too many mature rows are still open cases, and returns their relation. None if no case is open. -#}
{% macro add_held_days(query, statuses, config) %}
    {% if not config.labels | selectattr('has_states') | rejectattr('hold_above', 'none') | list %}
        {% do return(none) %}
    {% endif %}
    {% set is_known = config.steps | rejectattr('label_key', 'in', config.load.stored_keys) | list == [] and 'sum' not in config.thresholds %}
    {% set open_days = labelclock.once('open_days ' ~ [config.load.load_id, config.cutoffs] | join(' '), labelclock.read_open_days, config)
        if is_known else {'first_day': '1800-01-01', 'last_day': '9000-01-01'} %}
    {% if not open_days %}
        {% do return(none) %}
    {% endif %}

    {% set held_days %}
    select evaluation_index as held_index, cast(predicted_at as date) as held_day
    from {{ statuses }} as statuses
    where predicted_at >= {{ labelclock.time_literal(open_days.first_day) }}
        and predicted_at < {{ labelclock.add_seconds(labelclock.time_literal(open_days.last_day), 86400) }}
        and is_mature and is_observed and not overlaps_lost_range and status in ('positive', 'provisional')
    group by evaluation_index, cast(predicted_at as date), hold_above
    having count(case when status = 'provisional' then 1 end) > hold_above * count(*)
    {% endset %}
    {% do return(labelclock.add_step(query, 'held_days', held_days)) %}
{% endmacro %}


{#- The first and last day of the predictions that have unconfirmed evidence under any label, or an empty dictionary. -#}
{% macro read_open_days(config) %}
    {% set condition -%}
        role = 'outcome' and not is_confirmed and valid_from <= {{ labelclock.time_literal(config.cutoffs[-1]) }}
        and valid_to > {{ labelclock.time_literal(config.cutoffs[0]) }}
    {%- endset %}
    {% set query %}
        select min(predicted_at) as first_at, max(predicted_at) as last_at
        from ({{ labelclock.select_stored_evidence(labelclock.stored('evidence'), config.load.load_id, none, condition) }}) as evidence
    {% endset %}
    {% set row = labelclock.fetch_records(query, {'first_at': 'timestamp', 'last_at': 'timestamp'})[0] %}
    {% do return({'first_day': row.first_at[:10], 'last_day': row.last_at[:10]} if row.first_at else {}) %}
{% endmacro %}
