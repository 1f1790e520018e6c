{#- A range is the time [range_start, range_end) in which a prediction looks for one kind of outcome, at the cutoffs [window_from, window_to). -#}

{% macro list_range_columns() %}
    {% do return(['prediction_id', 'predicted_at', 'base_at', 'matures_at', 'is_withheld', 'window_from', 'window_to']) %}
{% endmacro %}


{#- No event after a label's longest path can change a row. -#}
{% macro select_event_ranges(candidates, label_config, source_config) -%}
select
    range_index, sources.attribution, prediction_id, predicted_at, is_withheld,
    case when sources.attribution = 'linked' then prediction_id else entity end as match_key,
    case when range_type = 'follow_up' then predicted_at else {{ labelclock.get_min_time() }} end as range_start,
    {{ labelclock.add_interval('predicted_at', 'path_seconds', 'second') }} as range_end,
    0 as used_count,
    predicted_at as base_at,
    {{ labelclock.get_max_time() }} as matures_at,
    valid_from as window_from,
    valid_to as window_to
from {{ candidates }} as candidates
inner join (
    select distinct evaluation_index, range_index, range_type, attribution
    from {{ source_config }} as source_config
    where range_type in ('follow_up', 'lifetime')
) as sources on candidates.evaluation_index = sources.evaluation_index
inner join {{ label_config }} as label_config on candidates.evaluation_index = label_config.evaluation_index
where step_index = step_count
{%- endmacro %}


{#- The candidates' windows follow from their events and from the `earlier_evidence` of their funnel, so they can vary by cutoff. -#}
{% macro select_outcome_ranges(candidates, event_evidence, earlier_evidence, label_config, source_config, batch) -%}
{%- set config, query = batch.config, labelclock.create_query() -%}
{%- set columns, relations = labelclock.list_prediction_columns(config), labelclock.add_clock_steps(query, config) -%}
{%- set evidence = labelclock.union_evidence([event_evidence, earlier_evidence] | select | list) -%}
{%- set points -%}
    {%- if evidence and batch.is_temporal -%}
    {{ labelclock.select_change_points(candidates, evidence, label_config, config, columns) }}
    {%- else -%}
    select
        evaluation_index, {{ columns | join(', ') }}, valid_to as as_until,
        {{ 'valid_from' if batch.is_temporal else labelclock.time_literal(config.cutoffs[0]) }} as as_of
    from {{ candidates }} as candidates
    {%- endif -%}
{%- endset -%}
{%- set points = labelclock.add_step(query, 'points', points, is_shared=evidence is not none) -%}
{%- set summary = evidence and labelclock.add_summary_step(query, evidence, label_config, config, points if batch.is_temporal else none) -%}
{%- set windows = labelclock.add_funnel_steps(query, points, columns + ['as_of', 'as_until'],
    dict(relations, label_config=label_config, summary=summary, has_point_summary=batch.is_temporal), config, has_last_rules=false)[-1] -%}

{%- set ranges -%}
select
    range_index, sources.attribution, prediction_id, predicted_at, is_withheld,
    case when sources.attribution = 'linked' then prediction_id else entity end as match_key,
    case when range_type = 'window' then window_start else {{ labelclock.get_min_time() }} end as range_start,
    case when range_type = 'window' then match_end else opens_at end as range_end,
    case when range_type = 'window' then used_count else 0 end as used_count,
    base_at,
    matures_at,
    {{ 'as_of' if batch.is_temporal else labelclock.get_min_time() }} as window_from,
    as_until as window_to
from {{ windows }} as windows
inner join (
    select distinct evaluation_index, range_index, range_type, attribution
    from {{ source_config }} as source_config
    where range_type in ('window', 'prior')
) as sources on windows.evaluation_index = sources.evaluation_index
where base_at is not null or range_type = 'prior'
{%- endset -%}
{{ labelclock.render_query(query, ranges) }}
{%- endmacro %}


{% macro union_evidence(relations) %}
    {% set selects = [] %}
    {% for relation in relations %}
        {% do selects.append('select label_key, ' ~ labelclock.get_evidence_columns() | join(', ') ~ ' from ' ~ relation ~ ' as evidence') %}
    {% endfor %}
    {% do return('(' ~ selects | join('\nunion all\n') ~ ')' if relations | length > 1 else relations[0] if relations else none) %}
{% endmacro %}
