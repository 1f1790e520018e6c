{#-
    A status needs only the first outcome of each class, or as many as meet a threshold. This adds `superseded_at`: the
    cutoff from which earlier rows of the same `keys`, which meet `is_permanent`, make a row irrelevant to it.
-#}
{% macro select_superseded(rows, keys, is_permanent, has_weights) -%}
{%- set partition -%}
    partition by {{ keys | join(', ') }}, role, role = 'prior' or is_positive
    {{- ', case when weight is not null then is_confirmed end' if has_weights }}
{%- endset -%}
{%- set earlier_rows = partition ~ ' order by sort_key, source_index, outcome_id, valid_from rows between unbounded preceding and 1 preceding' -%}
select
    ordered.*,
    {%- if has_weights %}
    case
        when weight is null then first_permanent_from
        when earlier_weight > weight_limit
            then max(case when {{ is_permanent }} and earlier_weight <= weight_limit then valid_from end) over ({{ partition }})
    end as superseded_at
    {%- else %}
    first_permanent_from as superseded_at
    {%- endif %}
from (
    select
        members.*,
        {%- if has_weights %}
        coalesce(sum(case when {{ is_permanent }} then weight end) over ({{ earlier_rows }}), 0) as earlier_weight,
        {%- endif %}
        -- A confirmed outcome supersedes a provisional one, but not the reverse.
        case
            when is_confirmed and role <> 'prior'
                then min(case when {{ is_permanent }} and is_confirmed then valid_from end) over ({{ earlier_rows }})
            else min(case when {{ is_permanent }} then valid_from end) over ({{ earlier_rows }})
        end as first_permanent_from
    from {{ rows }} as members
) as ordered
{%- endmacro %}


{#-
    Cuts from each of `indexed_ranges` the outcomes that its first known permanent positive supersedes, so that a range on a
    hot key needs few tree nodes. It removes only rows that select_evidence would.
-#}
{% macro select_narrowed_ranges(indexed_ranges, numbered_outcomes, columns) -%}
select
    ranges.range_index, ranges.match_key, {{ columns | join(', ') }},
    coalesce(first_index, start_index) as start_index, coalesce(last_index + 1, end_index) as end_index
from {{ indexed_ranges }} as ranges
left join (
    select
        range_index, match_key, outcome_index,
        min(case when sort_order = 'earliest' or last_superseding_index <= outcome_index then outcome_index end) over onward as first_index,
        min(case when is_superseding then last_known_index end) over onward as last_index
    from (
        select
            range_index, match_key, outcome_index, sort_order, is_superseding,
            max(outcome_index) over known_so_far as last_known_index,
            max(case when is_superseding then outcome_index else 0 end) over known_so_far as last_superseding_index
        from (
            select
                outcomes.*,
                role in ('outcome', 'prior') and sort_order <> 'latest' and weight_limit is null and is_positive and is_confirmed
                    and not is_opener and valid_to = {{ labelclock.get_max_time() }} and timely_from <= occurred_at as is_superseding
            from {{ numbered_outcomes }} as outcomes
        ) as outcomes
        -- No positive supersedes a negative under `every`, so those count as known first.
        window known_so_far as (
            partition by range_index, match_key
            order by is_positive or attribution <> 'every', valid_from, sort_key, source_index, outcome_id rows unbounded preceding
        )
    ) as outcomes
    window onward as (partition by range_index, match_key order by outcome_index desc rows unbounded preceding)
) as bounds
    on {{ labelclock.equal_on('ranges', 'bounds', ['range_index', 'match_key']) }} and start_index = outcome_index
        -- Then the range holds a positive that is known before any after the range, so both cuts are right.
        and last_index < end_index and not is_withheld
{%- endmacro %}


{#- The evidence among `matches`. An attributed outcome is kept for the totals, also where it no longer decides the status. -#}
{% macro select_evidence(matches, has_weights) -%}
select
    label_key, prediction_id, predicted_at, role, feed_name, outcome_id, is_positive, is_confirmed, occurred_at, value,
    valid_from, valid_to, greatest(valid_from, least(valid_to, superseded_at)) as decisive_until
from ({{ labelclock.select_superseded(
    matches, ['range_index', 'prediction_id', 'window_from'], 'valid_to = window_to', has_weights) }}) as matches
where is_attributed or valid_from < least(valid_to, superseded_at)
{%- endmacro %}


{% macro get_evidence_columns() %}
    {% do return({
        'prediction_id': 'text', 'predicted_at': 'timestamp', 'role': 'text', 'feed_name': 'text', 'outcome_id': 'text',
        'is_positive': 'boolean', 'is_confirmed': 'boolean', 'occurred_at': 'timestamp', 'value': 'amount',
        'valid_from': 'timestamp', 'valid_to': 'timestamp', 'decisive_until': 'timestamp',
    }) %}
{% endmacro %}
