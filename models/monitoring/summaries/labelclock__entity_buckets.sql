{{ config(alias='entity_buckets') }}
{%- set monitoring = labelclock.monitoring() %}
{%- set terms = labelclock.get_score_terms().items() | rejectattr(0, 'eq', 'likelier_label') | list %}
{%- set cell = {
    'is_weighted': 'boolean', 'cluster_index': 'int', 'is_usable': 'boolean', 'y': 'int',
} %}
{%- set keys = dict(cell,
    label_name='text', group_key='text', score_bin='int', cluster_id='int', d='int', rank_bin='int', value_sign='int'
) %}
{%- set sums = dict(
    dict.fromkeys(terms | map('first') | list + ['weight', 'score_sum'], 'double'), row_count='bigint', value_sum='amount'
) %}
{%- set members = 'label_name, key_prefix, group_version, group_period, group_slice' %}
{%- set group_key = labelclock.get_group_key('group_version', 'group_period', 'group_slice') %}

-- depends_on: {{ ref('labelclock__graded') }}
{% if labelclock.is_large_project() or var('labelclock_development', false) %}
-- A variance needs only coarse ranks, and rows without a label need no cluster.
-- Values are summed as decimals, so that they cancel exactly.
with bucketed as {{ labelclock.hint_inline() }}(
    select
        {{ labelclock.grain_columns(monitoring) }},
        is_weighted,
        cluster_index,
        is_usable,
        is_settled,
        sign,
        weight,
        score,
        label as y,
        case when decision then 1 when not decision then 0 end as d,
        cast(floor(rank_bin / 128e0) as int) as coarse_bin,
        case when is_usable then {{ labelclock.get_bucket('cluster_id') }} else 0 end as bucket,
        case when outcome_value < 0 then -1 when outcome_value >= 0 then 1 end as value_sign,
        {%- for name, term in terms %}
        weight * {{ term }} as {{ name }},
        {%- endfor %}
        case when outcome_value <> 0 then cast(weight * outcome_value as {{ labelclock.column_type('amount') }}) end
            as weighted_value
    from (
        {{ labelclock.expand_clusterings(labelclock.select_sampled_rows(monitoring), monitoring.clustering_count) }}
    ) as clustered_rows
    where is_usable or cluster_index = 1
),

changes as (
    select
        label_name,
        {{ group_key }} as group_key,
        {{ cell | join(', ') }},
        is_settled,
        0 as score_bin,
        bucket as cluster_id,
        d,
        coarse_bin as rank_bin,
        value_sign,
        sum(sign) as row_count,
        sum(weight) as weight,
        {%- for name, _ in terms %}
        sum({{ name }}) as {{ name }},
        {%- endfor %}
        sum(weighted_value) as value_sum,
        null as score_sum
    from ({{ labelclock.by_grain(monitoring, 'bucketed') }}) as members
    group by {{ members }}, {{ cell | join(', ') }}, is_settled, bucket, d, coarse_bin, value_sign

    union all

    -- The bins of `calibration`.
    select
        label_name,
        {{ group_key }} as group_key,
        {{ cell | join(', ') }},
        is_settled,
        score_bin,
        bucket as cluster_id,
        null as d,
        null as rank_bin,
        null as value_sign,
        sum(sign) as row_count,
        sum(weight) as weight,
        {%- for name, _ in terms %}
        null as {{ name }},
        {%- endfor %}
        null as value_sum,
        sum(sign * score) as score_sum
    from ({{ labelclock.by_score_bin(monitoring, 'bucketed') }}) as members
    group by {{ members }}, {{ cell | join(', ') }}, is_settled, bucket, score_bin
)

{{ labelclock.merge_summary('changes', keys | list, sums) }}
{% else %}
{{ labelclock.no_rows(dict(keys, **sums)) }}
{% endif %}
