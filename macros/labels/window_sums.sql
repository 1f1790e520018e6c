{#- Two ways to sum the outcomes of indexed ranges. Both give the columns of the `parts` in add_totals. -#}

{#- A range's sum is the sum from its first outcome on, less that after its last. Decimals keep the difference exact. -#}
{% macro select_suffix_totals(indexed_ranges, positives) -%}
with suffixes as (
    select
        range_index, match_key, outcome_index, occurred_at,
        count(case when is_confirmed then 1 end) over onward as positive_count,
        count(case when is_confirmed and value is null then 1 end) over onward as unvalued_count,
        sum(case when is_confirmed then value else 0 end) over onward as total_value,
        min(case when is_confirmed then occurred_at end) over onward as outcome_at,
        min(case when not is_confirmed then occurred_at end) over onward as open_at
    from ({{ labelclock.select_numbered_outcomes(positives) }}) as numbered
    window onward as (partition by range_index, match_key order by outcome_index desc rows unbounded preceding)
)

select
    evaluation_index,
    prediction_id,
    inside.positive_count - coalesce(beyond.positive_count, 0) as positive_count,
    inside.unvalued_count - coalesce(beyond.unvalued_count, 0) as unvalued_count,
    inside.total_value - coalesce(beyond.total_value, 0) as exact_value,
    {{ labelclock.null_of('double') }} as shared_value,
    {{ labelclock.as_double('inside.positive_count - coalesce(beyond.positive_count, 0)') }} as share,
    case when beyond.occurred_at is null or inside.outcome_at < beyond.occurred_at then inside.outcome_at end as outcome_at,
    case when beyond.occurred_at is null or inside.open_at < beyond.occurred_at then inside.open_at end as open_at
from {{ indexed_ranges }} as ranges
inner join suffixes as inside
    on {{ labelclock.equal_on('ranges', 'inside', ['range_index', 'match_key']) }} and ranges.start_index = inside.outcome_index
left join suffixes as beyond
    on {{ labelclock.equal_on('ranges', 'beyond', ['range_index', 'match_key']) }} and ranges.end_index = beyond.outcome_index
{%- endmacro %}


{#- The totals of each tree node of each window. A shared outcome's weight depends on the windows of all its nodes. -#}
{% macro select_node_totals(indexed_ranges, positives, label_config, config) -%}
{%- set node_keys = labelclock.list_node_keys() -%}
{%- set node, base_micros = node_keys | join(', '), labelclock.epoch_micros('base_at') -%}
{%- set outcome = 'partition by range_index, match_key, outcome_index' -%}
{%- set middle_share = 'case when touch_count > 2 then (1 - 2 * end_share) / (touch_count - 2) else 1 / touch_count end' -%}
with windows as (
    select
        ranges.*, sharing, half_life_seconds, end_share,
        {{ 'row_number() over (partition by range_index, match_key order by base_at, prediction_id)' if 'position' in config.sharings else 0 }}
            as touch_rank
    from {{ indexed_ranges }} as ranges
    inner join {{ label_config }} as label_config on ranges.evaluation_index = label_config.evaluation_index
    where step_index = step_count
),

window_nodes as (
    select
        {{ node }}, evaluation_index, prediction_id, matures_at, is_withheld, sharing, half_life_seconds, end_share, touch_rank, base_at,
        {{ labelclock.get_decay(base_micros ~ ' - max(' ~ base_micros ~ ') over (partition by ' ~ node ~ ')')
            if 'time_decay' in config.sharings else 1 }} as decay
    from ({{ labelclock.select_range_nodes('windows') }}) as nodes
),

outcome_nodes as (
    select nodes.*, sharing, half_life_seconds, end_share, first_matures_at, window_count, first_rank, last_rank, newest_micros, total_decay
    from ({{ labelclock.select_outcome_nodes('(' ~ labelclock.select_numbered_outcomes(positives) ~ ')', 'window_nodes') }}) as nodes
    inner join (
        select
            {{ node }}, sharing, half_life_seconds, end_share, min(matures_at) as first_matures_at, count(*) as window_count,
            min(touch_rank) as first_rank, max(touch_rank) as last_rank, max({{ base_micros }}) as newest_micros, sum(decay) as total_decay
        from window_nodes
        group by {{ node }}, sharing, half_life_seconds, end_share
    ) as used_nodes on {{ labelclock.equal_on('nodes', 'used_nodes', node_keys) }}
),

{% if config.sharings -%}
rivalries as (
    select
        outcome_nodes.*,
        {{ labelclock.as_double('sum(window_count) over (' ~ outcome ~ ')') }} as touch_count,
        min(first_rank) over ({{ outcome }}) as first_touch,
        max(last_rank) over ({{ outcome }}) as last_touch,
        min(node_size) over ({{ outcome }}) = node_size as is_smallest_node,
        {{ labelclock.get_decay('newest_micros - max(newest_micros) over (' ~ outcome ~ ')') }} as node_decay
    from outcome_nodes
),
{%- endif %}

-- An outcome that is in time for every window of a node is summed with the others. A later one is kept apart.
shares as (
    select
        {{ node }}, is_confirmed, value, occurred_at, sees_withheld, sharing, true as is_counted,
        case when timely_from > first_matures_at then timely_from else first_matures_at end as timely_from,
        {%- if config.sharings %}
        case sharing
            when 'linear' then 1 / touch_count
            when 'position' then {{ middle_share }}
            when 'time_decay' then node_decay / sum(node_decay * total_decay) over ({{ outcome }})
            else 1
        end as share
    from rivalries
        {%- else %}
        {{ labelclock.as_double(1) }} as share
    from outcome_nodes
        {%- endif %}
    {%- if 'position' in config.sharings %}

    union all

    -- The first and the last touch get the rest of their share through a node of size 0.
    select
        range_index, match_key, 0, case when is_first then first_touch else last_touch end, is_confirmed, value, occurred_at,
        sees_withheld, sharing, false, timely_from, end_share - {{ middle_share }}
    from rivalries
    cross join (values (true), (false)) as sides (is_first)
    where sharing = 'position' and is_smallest_node and touch_count > 2
    {%- endif %}
)

select
    evaluation_index, prediction_id, positive_count, unvalued_count, exact_value, shared_value * decay as shared_value,
    share * decay as share, outcome_at, open_at
from (
    select {{ node }}, evaluation_index, prediction_id, matures_at, is_withheld, decay from window_nodes
    {%- if 'position' in config.sharings %}
    union all
    select range_index, match_key, 0, touch_rank, evaluation_index, prediction_id, matures_at, is_withheld, 1 from windows
    {%- endif %}
) as windows
inner join (
    select
        {{ node }}, sees_withheld, timely_from,
        count(case when is_confirmed and is_counted then 1 end) as positive_count,
        count(case when is_confirmed and is_counted and value is null then 1 end) as unvalued_count,
        sum(case when is_confirmed and sharing is null then value end) as exact_value,
        sum(case when is_confirmed and sharing is not null then {{ labelclock.as_double('value') }} * share end) as shared_value,
        sum(case when is_confirmed then share end) as share,
        min(case when is_confirmed then occurred_at end) as outcome_at,
        min(case when not is_confirmed then occurred_at end) as open_at
    from shares
    group by {{ node }}, sees_withheld, timely_from
) as nodes on {{ labelclock.equal_on('windows', 'nodes', node_keys) }}
where timely_from <= matures_at and (sees_withheld or not is_withheld)
{%- endmacro %}


{#- Measured from the newest touch, so that it cannot overflow. The floor keeps a product of two above 0. -#}
{% macro get_decay(micros) -%}
    case when sharing = 'time_decay' then power(2, greatest({{ labelclock.as_double(micros) }} / 1e6 / half_life_seconds, -300)) else 1 end
{%- endmacro %}
