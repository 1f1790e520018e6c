{#-
    For as_of_join with valid_to: the best rank of asof_right from each time at which a row starts or ends, or 0.

    Intervals can overlap, so the end of one can expose another. A segment tree over each key's start and end times
    finds that one without pairing rows. Intervals that do not overlap use only its leaves.
-#}

{% macro select_interval_changes(key_columns, rank_limit, has_revisions) -%}
    {%- set never = labelclock.get_as_of_infinity() -%}
    {%- set first_node = labelclock.divide_whole('start_index + width - 1', 'width') -%}
    {%- set last_node = labelclock.divide_whole('end_index', 'width') ~ ' - 1' -%}
    with asof_intervals as (
        select
            {{ key_columns }},
            asof_rank,
            greatest(asof_right_time, asof_known_at) as start_at,
            {#- A row ends when a revision of it, which has the same right_time, becomes known. #}
            least(coalesce(asof_valid_to, {{ never }}), {% if has_revisions -%}
                coalesce(max(nullif(next_known_at, asof_known_at)) over (
                    partition by {{ key_columns }}, asof_right_time, asof_known_at
                ), {{ never }})
            {%- else %}{{ never }}{% endif %}) as end_at
        from (
            select
                {{ key_columns }}, asof_rank, asof_right_time, asof_known_at, asof_valid_to,
                lead(asof_known_at) over (
                    partition by {{ key_columns }}, asof_right_time order by asof_known_at
                ) as next_known_at
            from asof_right
            where asof_right_time is not null and asof_known_at is not null
        ) as versions
    ),

    asof_bounds as (
        select bounds.*, dense_rank() over (partition by {{ key_columns }} order by asof_at) as bound_index
        from (
            select {{ key_columns }}, asof_rank, start_at as asof_at from asof_intervals where start_at < end_at
            union all
            select {{ key_columns }}, asof_rank, end_at from asof_intervals where start_at < end_at
        ) as bounds
    ),

    asof_nodes as (
        select {{ key_columns }}, width, node_index, asof_rank
        from (
            select {{ labelclock.hint_small('levels') }}
                ranges.*,
                width,
                parity,
                case when parity = 1 then {{ first_node }} else {{ last_node }} end as node_index
            from (
                select {{ key_columns }}, asof_rank, min(bound_index) as start_index, max(bound_index) as end_index
                from asof_bounds
                group by {{ key_columns }}, asof_rank
            ) as ranges
            inner join (
                values {% for level in range(31) -%}
                    ({{ 2 ** level }}, 0), ({{ 2 ** level }}, 1){{ ', ' if not loop.last }}
                {%- endfor %}
            ) as levels (width, parity) on width <= end_index - start_index
        ) as candidates
        where node_index % 2 = parity and node_index * width >= start_index and (node_index + 1) * width <= end_index
    ),

    asof_ancestors as (
        select
            {{ key_columns }}, asof_at, bound_index,
            max(asof_rank) over (partition by {{ key_columns }}, width, node_index) as best_rank
        from (
            select {{ labelclock.hint_small('widths') }}
                {{ key_columns }}, asof_at, bound_index, width,
                {{ labelclock.divide_whole('bound_index', 'width') }} as node_index,
                0 as asof_rank
            from (select distinct {{ key_columns }}, asof_at, bound_index from asof_bounds) as bounds
            cross join (select distinct width from asof_nodes) as widths
            union all
            select {{ key_columns }}, null, null, width, node_index, asof_rank from asof_nodes
        ) as nodes
    )

    select {{ key_columns }}, asof_at, bound_index * {{ rank_limit }} + max(best_rank) as asof_state
    from asof_ancestors
    where bound_index is not null
    group by {{ key_columns }}, asof_at, bound_index
{%- endmacro %}
