{#-
    The outcomes that can matter to each range, with the cutoffs at which both are valid. One branch for each attribution:
        linked        the prediction that the outcome names
        every         each range that holds it, unless earlier outcomes of the same tree node supersede it
        last, first   the best of the ranges that hold it. The others get it as `in_window`, as under `every`
-#}
{% macro select_matches(ranges, indexed_ranges, outcomes, attributions, batch) -%}
{%- set node_keys, range_columns = labelclock.list_node_keys(), labelclock.list_range_columns() -%}
{%- set node, max_time = node_keys | join(', '), labelclock.get_max_time() -%}
{%- set winners = ['last', 'first'] | select('in', attributions) | list -%}
{%- set directions = {'last': 'desc', 'first': 'asc'} -%}
{%- set pair_columns -%}
    outcomes.range_index, label_key, source_index, feed_name, outcome_id, is_positive, is_confirmed, occurred_at, value,
    sees_withheld, timely_from, weight_limit, {{ range_columns | join(', ') }}
{%- endset -%}
{%- set validity = 'greatest(valid_from, window_from) as valid_from, least(valid_to, window_to) as valid_to' -%}
{%- set overlaps = 'valid_from < window_to and window_from < valid_to' -%}
with
{% if attributions != ['linked'] -%}
indexed as (
    select * from {{ indexed_ranges }} as indexed_ranges
),

numbered as (
    {{ labelclock.select_numbered_outcomes(outcomes) }}
),

spans as (
    select range_index, match_key, {{ range_columns | join(', ') }}, start_index, end_index, false as is_contested
    from ({{ labelclock.select_narrowed_ranges('indexed', 'numbered', range_columns) }}) as narrowed
    {%- for attribution in winners %}
    union all
    -- The next better range takes the outcomes that both hold, if it is valid whenever they are. That leaves few nodes.
    select
        range_index, match_key, {{ range_columns | join(', ') }},
        case when rival_start <= start_index then greatest(start_index, rival_end) else start_index end,
        case when rival_end >= end_index then least(end_index, rival_start) else end_index end,
        true
    from (
        select
            indexed.*,
            {%- for edge in ['start', 'end'] %}
            lag(case when window_from <= base_at and window_to = {{ max_time }} then {{ edge }}_index end) over best_first as rival_{{ edge }}
            {{- ',' if loop.first }}
            {%- endfor %}
        from indexed
        where attribution = '{{ attribution }}'
        window best_first as (
            partition by range_index, match_key order by base_at {{ directions[attribution] }}, prediction_id {{ directions[attribution] }}
        )
    ) as rivalled
    {%- endfor %}
),

range_nodes as (
    select {{ node }}, {{ range_columns | join(', ') }}, is_contested from ({{ labelclock.select_range_nodes('spans') }}) as nodes
),

outcome_nodes as (
    select nodes.*, first_window_from, first_matures_at
    from ({{ labelclock.select_outcome_nodes('numbered', 'range_nodes') }}) as nodes
    inner join (
        select {{ node }}, min(window_from) as first_window_from, min(matures_at) as first_matures_at from range_nodes group by {{ node }}
    ) as used_nodes on {{ labelclock.equal_on('nodes', 'used_nodes', node_keys) }}
),

window_outcomes as (
    select
        {{ node }}, label_key, source_index, feed_name, outcome_id, is_positive, is_confirmed, occurred_at, value, sees_withheld,
        timely_from, weight_limit, sort_key, valid_from, valid_to, first_window_from, first_matures_at,
        case when attribution = 'every' then role else 'in_window' end as role,
        case when attribution = 'every' then weight end as weight
    from outcome_nodes
    where attribution = 'every' or (is_positive and (is_confirmed or sort_order = 'earliest'))
),
{%- endif %}

{% for attribution in winners -%}
{%- set best_first = 'order by base_at {0}, prediction_id {0}'.format(directions[attribution]) -%}
{%- set outcome_keys = ['range_index', 'match_key', 'outcome_index'] -%}
-- A range can win in a node only until a better one is valid for good.
{{ attribution }}_ranges as (
    select *
    from (
        select
            range_nodes.*,
            first_valid_from,
            min(case when window_to = {{ max_time }} then window_from end) over (
                partition by {{ labelclock.columns_of('range_nodes', node_keys) }} {{ best_first }} rows between unbounded preceding and 1 preceding
            ) as superseded_at
        from range_nodes
        inner join (
            select {{ node }}, min(valid_from) as first_valid_from from outcome_nodes where attribution = '{{ attribution }}' group by {{ node }}
        ) as nodes on {{ labelclock.equal_on('range_nodes', 'nodes', node_keys) }}
        where is_contested
    ) as ranked
    where greatest(window_from, first_valid_from) < least(window_to, superseded_at)
),

{{ attribution }}_candidates as (
    select *
    from (
        select
            {{ pair_columns }}, outcomes.match_key, outcome_index, weight, {{ validity }},
            min(case when window_to >= valid_to then window_from end) over (
                partition by {{ labelclock.columns_of('outcomes', outcome_keys) }} {{ best_first }} rows between unbounded preceding and 1 preceding
            ) as superseded_at
        from outcome_nodes as outcomes
        inner join {{ attribution }}_ranges as ranges on {{ labelclock.equal_on('outcomes', 'ranges', node_keys) }}
        where {{ overlaps }}
    ) as ranked
    where valid_from < least(valid_to, superseded_at)
),

{{ attribution }}_winners as (
    select candidates.*, row_number() over (partition by {{ outcome_keys | join(', ') }}, interval_from {{ best_first }}) as range_rank
    from ({{ labelclock.split_intervals(attribution ~ '_candidates', outcome_keys, batch.has_varying_windows) }}) as candidates
),

{% endfor -%}
pairs as (
    {%- if 'linked' in attributions %}
    select {{ pair_columns }}, role, sort_key, weight, role = 'outcome' as is_attributed, {{ validity }}
    from {{ ranges }} as ranges
    inner join {{ outcomes }} as outcomes on {{ labelclock.equal_on('ranges', 'outcomes', ['range_index', 'match_key']) }}
    where ranges.attribution = 'linked' and {{ overlaps }}
        and (occurred_at > range_start or (occurred_at = range_start and opener_rank > used_count))
        -- A negative is a verdict on the prediction, whenever it comes.
        and (occurred_at < range_end or (role = 'outcome' and not is_positive))
    {{ 'union all' if attributions != ['linked'] }}
    {%- endif %}
    {%- if attributions != ['linked'] %}
    select {{ pair_columns }}, role, sort_key, weight, false as is_attributed, {{ validity }}
    from range_nodes
    inner join (
        select *
        from ({{ labelclock.select_superseded('window_outcomes', node_keys + ['sees_withheld'],
            'valid_to = ' ~ max_time ~ ' and timely_from <= first_matures_at', batch.sources.has_weights) }}) as pruned
        where greatest(valid_from, first_window_from) < least(valid_to, superseded_at)
    ) as outcomes on {{ labelclock.equal_on('range_nodes', 'outcomes', node_keys) }}
    where not is_contested and {{ overlaps }}
    {%- endif %}
    {%- for attribution in winners %}
    union all
    select {{ pair_columns }}, 'outcome', {{ labelclock.epoch_micros('occurred_at') }}, weight, true, interval_from, interval_to
    from {{ attribution }}_winners as outcomes
    where range_rank = 1
    {%- endfor %}
)

select
    range_index, label_key, prediction_id, predicted_at, source_index, feed_name, outcome_id, is_positive, is_confirmed,
    occurred_at, value, sort_key, weight, weight_limit, is_attributed, valid_from, valid_to, window_from, window_to,
    case when timely_from > matures_at then 'late' when is_withheld and not sees_withheld then 'hidden' else role end as role
from pairs
where is_attributed or (timely_from <= matures_at and (sees_withheld or not is_withheld))
{%- endmacro %}
