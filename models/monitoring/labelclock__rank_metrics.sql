{{ config(alias='rank_metrics') }}
{%- set keys = ['label_name', 'grain', 'group_key', 'is_weighted'] %}

with bins as (
    select
        {{ keys | join(', ') }},
        rank_bin,
        cast(sum(row_count) as bigint) as row_count,
        cast(sum(hash_sum) as bigint) as hash_sum,
        cast(sum(hash_square_sum) as bigint) as hash_square_sum,
        sum(positive_weight) as positive_weight,
        sum(negative_weight) as negative_weight
    from {{ ref('labelclock__score_histogram') }}
    where rank_bin is not null
    group by {{ keys | join(', ') }}, rank_bin
)

{{ labelclock.select_rank_metrics('bins', keys) }}
