{#-
    Pairing each outcome with each prediction would be quadratic on a hot key. So a key's outcomes are numbered by time, and
    each range of them is split into aligned nodes of 1, 2, 4, ... outcomes, as in a segment tree. An outcome lies in a range
    exactly if they share one node, and each has a few dozen nodes at most.
-#}

{% macro list_node_keys() %}{% do return(['range_index', 'match_key', 'node_size', 'node_index']) %}{% endmacro %}


{% macro select_node_sizes() -%}
    (values {% for power in range(31) %}({{ 2 ** power }}){{ ', ' if not loop.last }}{% endfor %}) as sizes (node_size)
{%- endmacro %}


{#- The `ranges` that hold any of `outcomes`, with their `columns` and the indexes [start_index, end_index) of those. -#}
{% macro select_indexed_ranges(ranges, outcomes, columns) -%}
select
    range_index, match_key, attribution, {{ columns | join(', ') }},
    cast(min(outcome_count) as bigint) as start_index, cast(max(outcome_count) as bigint) as end_index
from (
    select
        points.*,
        sum(is_outcome) over (
            partition by range_index, match_key order by point_at, tie_rank, is_outcome desc rows unbounded preceding
        ) as outcome_count
    from (
        select
            range_index, match_key, attribution, {{ columns | join(', ') }},
            case when is_start then range_start else range_end end as point_at,
            case when is_start then used_count else 0 end as tie_rank,
            0 as is_outcome
        from {{ ranges }} as ranges
        cross join (values (true), (false)) as sides (is_start)
        where attribution <> 'linked' and range_start < range_end and match_key is not null
        union all
        select range_index, match_key, attribution, {{ 'null, ' * columns | length }}occurred_at, opener_rank, 1
        from {{ outcomes }} as outcomes
        where attribution <> 'linked'
    ) as points
) as counted
where prediction_id is not null
group by range_index, match_key, attribution, {{ columns | join(', ') }}
having min(outcome_count) < max(outcome_count)
{%- endmacro %}


{#- Only a node at either end of a range can lack the sibling with which it would form the next size. -#}
{% macro select_range_nodes(indexed_ranges) -%}
select whole_nodes.*, case when is_start then first_node else end_node - 1 end as node_index
from (
    select
        ranges.*,
        node_size,
        {{ labelclock.divide_whole('start_index + node_size - 1', 'node_size') }} as first_node,
        {{ labelclock.divide_whole('end_index', 'node_size') }} as end_node
    from {{ indexed_ranges }} as ranges
    inner join {{ labelclock.select_node_sizes() }} on node_size <= end_index - start_index
) as whole_nodes
cross join (values (true), (false)) as sides (is_start)
where first_node < end_node and mod(case when is_start then first_node else end_node end, 2) = 1
{%- endmacro %}


{% macro select_numbered_outcomes(outcomes) -%}
    select
        outcomes.*,
        row_number() over (
            partition by range_index, match_key order by occurred_at, opener_rank, source_index, outcome_id, valid_from
        ) - 1 as outcome_index
    from {{ outcomes }} as outcomes
    where attribution <> 'linked'
{%- endmacro %}


{#- Each of `numbered_outcomes` in one node of each size that its key has among `range_nodes`. -#}
{% macro select_outcome_nodes(numbered_outcomes, range_nodes) -%}
select numbered.*, node_size, {{ labelclock.divide_whole('outcome_index', 'node_size') }} as node_index
from {{ numbered_outcomes }} as numbered
inner join (select distinct range_index, match_key, node_size from {{ range_nodes }} as range_nodes) as sizes
    on {{ labelclock.equal_on('numbered', 'sizes', ['range_index', 'match_key']) }}
{{ labelclock.fence() }}
{%- endmacro %}
