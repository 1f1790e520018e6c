{{ config(tags=['labelclock_review']) }}
{%- set given = var('labelclock_max_flip_share', none) %}
{%- set limit = none if given is none else labelclock.read_value(
    'the vars', 'labelclock_max_flip_share', given, {'kind': 'share', 'example': '0.01'}
) %}

{% call labelclock.register_guard() %}
select distinct
    label_name,
    coalesce(problem, {{ labelclock.sentence(
        'the new declaration flips a share of {flip_share} of one class, or makes it unusable, and `labelclock_max_flip_share` is '
        ~ limit ~ '. See label_diff.'
    ) }}) as problem
from {{ ref('labelclock__label_diff') }}
where {{ '1 = 0' if limit is none else 'problem is not null or flip_share > ' ~ limit }}
{% endcall %}
