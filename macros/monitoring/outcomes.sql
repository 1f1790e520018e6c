{#- The outcomes and events that monitoring reads beside the labels. -#}

{#- The positives that stand confirmed at each bound label's cutoff, with when each was first reported and first confirmed. -#}
{% macro select_confirmed_outcomes(labels, load) -%}
{%- set config = labelclock.create_config(labels, load) -%}
{%- set sources = labelclock.create_source_config(config, ['outcome']) -%}
    select
        label_name as outcome_label, match_key, min(occurred_at) as occurred_at, min(reported_at) as reported_at,
        min(confirmed_at) as confirmed_at, min(definition_version) as definition_version
    from (
        select
            intervals.*,
            greatest(first_known_at, occurred_at) as reported_at,
            greatest(min(valid_from) over (partition by range_index, source_index, outcome_id), occurred_at) as confirmed_at
        from ({{ labelclock.select_outcome_intervals(
            labelclock.select_outcome_versions(sources.feeds, load), '(' ~ labelclock.select_source_config(sources) ~ ')', true
        ) }}) as intervals
        where is_positive and is_confirmed
    ) as confirmed
    inner join ({{ labelclock.select_config(config.steps | selectattr('step_index', 'eq', 1) | list, {
        'evaluation_index': 'int', 'label_name': 'text', 'cutoff': 'timestamp',
    }) }}) as labels on confirmed.evaluation_index = labels.evaluation_index
    where valid_from <= cutoff and cutoff < valid_to
    group by label_name, match_key, coalesce(case_key, source_index || ' ' || outcome_id)
{%- endmacro %}


{#- The `rows` that had a confirmed event of `source` before their window's end. -#}
{% macro select_rows_with_event(source, load, rows) -%}
    {%- set cutoff = labelclock.time_literal(load.cutoff) -%}
    select distinct graded.prediction_id
    from {{ rows }} as graded
    inner join ({{ labelclock.select_version_intervals(labelclock.select_outcome_versions([dict(source, feed_index=0)], load)) }}) as events
        on graded.{{ source.match_key }} = events.{{ source.match_key }}
    where state = 'confirmed' and valid_from <= {{ cutoff }} and {{ cutoff }} < valid_to
        and {{ labelclock.has_type(source.positive) if source.positive else 'true' }}
        and occurred_at < coalesce(window_end, matures_at){{ ' and occurred_at >= predicted_at' if source.match_key == 'entity' }}
{%- endmacro %}
