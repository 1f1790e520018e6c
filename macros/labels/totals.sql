{#-
    What lies in a row's window, apart from the outcomes that are attributed to it alone. Under `every`, a count changes with
    each outcome of the window, so storing it for all cutoffs would be quadratic on a hot key. It is computed when read.
-#}

{#- Returns the relation, or none if all labels are `linked`. -#}
{% macro add_totals(query, relations, config, has_rival_outcomes) %}
    {% set parts = [] %}
    {% if 'every' in config.attributions %}
        {% set outcomes = labelclock.add_live_outcomes(query, config, 'every').outcomes %}
        {% set positives = labelclock.add_step(query, 'window_positives', 'select * from ' ~ outcomes ~ ' as outcomes where is_positive') %}
        {% set ranges %}
        {{ labelclock.select_window_ranges(relations.statuses) }}
        -- All windows compete for a share, also those that cannot see the outcome.
        where attribution = 'every'
            and ({{ 'sharing is not null or ' if config.sharings }}positive_count > 0 or provisional_at is not null)
        {% endset %}
        {% set indexed_ranges = labelclock.add_step(query, 'total_ranges', labelclock.select_indexed_ranges(
            '(' ~ ranges ~ ')', positives, ['evaluation_index', 'prediction_id', 'base_at', 'matures_at', 'is_withheld'])) %}
        {#- Suffix sums need an outcome to weigh the same in every window. Nodes serve all labels, so a query needs only one of the two. -#}
        {% set needs_nodes = config.sharings or config.labels | selectattr('credit', 'eq', 'every') | selectattr('late_news', 'eq', 'ignore') | list %}
        {% do parts.append(labelclock.add_step(query, 'window_totals',
            labelclock.select_node_totals(indexed_ranges, positives, relations.label_config, config) if needs_nodes
            else labelclock.select_suffix_totals(indexed_ranges, positives))) %}
    {% endif %}
    {% if has_rival_outcomes and ('last' in config.attributions or 'first' in config.attributions) %}
        {% set in_window %}
        select
            evaluation_index, prediction_id, 1 as positive_count, 0 as unvalued_count, {{ labelclock.null_of('amount') }} as exact_value,
            {{ labelclock.null_of('double') }} as shared_value, {{ labelclock.null_of('double') }} as share,
            {{ labelclock.null_of('timestamp') }} as outcome_at, {{ labelclock.null_of('timestamp') }} as open_at
        from {{ relations.evidence }} as evidence
        inner join {{ relations.label_config }} as label_config on evidence.label_key = label_config.label_key
        where role = 'in_window' and is_confirmed and step_index = step_count and valid_from <= cutoff and cutoff < valid_to
        {% endset %}
        {% do parts.append(labelclock.add_step(query, 'rival_outcomes', in_window)) %}
    {% endif %}

    {% set totals %}
    select
        {{ 'evaluation_index as total_index,' if config.labels | length > 1 }}
        prediction_id as total_id,
        sum(positive_count) > 0 as has_positive_in_window,
        sum(positive_count) as window_positive_count,
        sum(unvalued_count) as window_unvalued_count,
        coalesce(sum(shared_value), {{ labelclock.as_double('sum(exact_value)') }}) as window_value,
        sum(share) as window_share,
        min(outcome_at) as window_outcome_at,
        min(open_at) as window_open_at
    from (select * from {{ parts | join(' union all select * from ') }}) as parts
    group by {{ 'evaluation_index, ' if config.labels | length > 1 }}prediction_id
    {% endset %}
    {% do return(labelclock.add_step(query, 'totals', totals) if parts else none) %}
{% endmacro %}


{#- Each row's window, with the columns that select_indexed_ranges needs. The range_index is that of a match by entity. -#}
{% macro select_window_ranges(statuses) -%}
    select
        evaluation_index, evaluation_index * 10 + 1 as range_index, attribution, prediction_id, base_at, matures_at, is_withheld,
        case when attribution = 'linked' then prediction_id else entity end as match_key,
        window_start as range_start, match_end as range_end, window_end, used_count
    from {{ statuses }} as statuses
{%- endmacro %}


{#- Adds the outcomes that are live at each label's cutoff, for the labels of one `attribution` or for all. -#}
{% macro add_live_outcomes(query, config, attribution=none) %}
    {% set steps = config.steps | selectattr('attribution', 'eq', attribution) | list if attribution else config.steps %}
    {% set sources = labelclock.create_source_config(dict(config, steps=steps), ['outcome']) %}
    {% set source_config = labelclock.add_step(query, 'source_config', labelclock.select_source_config(sources)) %}
    {% set versions = labelclock.select_outcome_versions(sources.feeds, config.load) %}
    {% set intervals = labelclock.add_step(query, 'live_intervals', labelclock.select_outcome_intervals(versions, source_config, false)) %}
    {% do return({
        'sources': sources, 'source_config': source_config,
        'outcomes': labelclock.add_step(query, 'live_outcomes', labelclock.select_outcomes(intervals, dict(sources, has_weights=false), false)),
    }) %}
{% endmacro %}
