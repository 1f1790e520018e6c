{{ config(alias='score_histogram') }}
{%- set monitoring = labelclock.monitoring() %}
{%- set keys = {
    'label_name': 'text', 'grain': 'text', 'group_key': 'text', 'is_weighted': 'boolean', 'rank_bin': 'int',
} %}
{%- set sums = {
    'row_count': 'bigint', 'positive_weight': 'double', 'negative_weight': 'double', 'hash_sum': 'bigint',
    'hash_square_sum': 'bigint',
} %}
{%- set members = 'label_name, grain, key_prefix, group_version, group_period, group_slice' %}

-- depends_on: {{ ref('labelclock__graded') }}
{% if labelclock.is_large_project() or var('labelclock_development', false) %}
with scored as (
    select
        *,
        {{ labelclock.get_score_hash('score') }} as score_hash
    from ({{ labelclock.select_sampled_rows(monitoring) }}) as sampled
    where is_usable and score is not null
),

changes as (
    select
        label_name,
        grain,
        {{ labelclock.get_group_key('group_version', 'group_period', 'group_slice') }} as group_key,
        is_weighted,
        rank_bin,
        is_settled,
        sum(sign) as row_count,
        sum(label * weight) as positive_weight,
        sum((1 - label) * weight) as negative_weight,
        sum(sign * score_hash) as hash_sum,
        sum(sign * score_hash * score_hash) as hash_square_sum
    from ({{ labelclock.by_grain(monitoring, 'scored') }}) as members
    group by {{ members }}, is_weighted, rank_bin, is_settled
)

{{ labelclock.merge_summary('changes', keys | list, sums) }}
{% else %}
{{ labelclock.no_rows(dict(keys, **sums)) }}
{% endif %}
