{#- The live `outcomes` that count for no prediction, and whether a window holds one that was known too late. -#}
{% macro select_unattributed(outcomes, windows, relations, config) -%}
{%- set keys = 'evaluation_index, feed_name, outcome_id' -%}
select outcomes.evaluation_index, outcomes.feed_name, outcomes.outcome_id, version_number, role_count > 0 as is_late
from {{ outcomes }} as outcomes
left join (
    select {{ keys }}, count(*) as role_count, count(case when role <> 'late' then 1 end) as timely_count
    from {{ relations.evidence }} as evidence
    inner join {{ relations.label_config }} as label_config on evidence.label_key = label_config.label_key
    where step_index = step_count and attribution <> 'every' and role in ('outcome', 'hidden', 'late')
        and valid_from <= cutoff and cutoff < valid_to
    group by {{ keys }}
) as attributed on {{ labelclock.equal_on('outcomes', 'attributed', keys.split(', ')) }}
where attribution <> 'every' and coalesce(timely_count, 0) = 0
{%- if 'every' in config.attributions %}

union all

-- Under `every`, the evidence has only the outcomes that decide a status. So the windows of their tree nodes are searched.
select {{ keys }}, version_number, max(last_matures_at) is not null
from {{ outcomes }} as outcomes
left join (
    with window_nodes as (
        select {{ labelclock.list_node_keys() | join(', ') }}, max(matures_at) as last_matures_at
        from ({{ labelclock.select_range_nodes('(' ~ labelclock.select_indexed_ranges(
            "(select * from " ~ windows ~ " as windows where attribution = 'every')", outcomes, ['prediction_id', 'matures_at']) ~ ')') }}) as nodes
        group by {{ labelclock.list_node_keys() | join(', ') }}
    )

    select nodes.range_index as node_range_index, source_index as node_source_index, outcome_id as node_outcome_id, last_matures_at
    from ({{ labelclock.select_outcome_nodes('(' ~ labelclock.select_numbered_outcomes(outcomes) ~ ')', 'window_nodes') }}) as nodes
    inner join window_nodes on {{ labelclock.equal_on('nodes', 'window_nodes', labelclock.list_node_keys()) }}
) as holders on range_index = node_range_index and source_index = node_source_index and outcome_id = node_outcome_id
where attribution = 'every'
group by {{ keys }}, version_number, timely_from
having not coalesce(timely_from <= max(last_matures_at), false)
{%- endif %}
{%- endmacro %}
