{#- As percentile_cont for each value of `keys`, where each `observation` of `rows` stands for `row_count` rows. `shares` maps names to quantiles. -#}
{% macro select_percentiles(rows, keys, shares) -%}
select
    {{ keys | join(', ') }}
    {%- for name, share in shares.items() %}
    {%- set position = labelclock.as_double(share) ~ ' * (total_count - 1)' %}
    {%- set lower = 'min(case when count_so_far > floor(' ~ position ~ ') then observation end)' %},
    {{ lower }} + (min(case when count_so_far > ceil({{ position }}) then observation end) - {{ lower }})
        * max({{ position }} - floor({{ position }})) as {{ name }}
    {%- endfor %}
from (
    select
        {{ keys | join(', ') }},
        observation,
        {{ labelclock.as_double('sum(row_count) over (partition by ' ~ keys | join(', ') ~ ' order by observation rows unbounded preceding)') }} as count_so_far,
        {{ labelclock.as_double('sum(row_count) over (partition by ' ~ keys | join(', ') ~ ')') }} as total_count
    from {{ rows }} as counted_values
    where observation is not null
) as ordered
group by {{ keys | join(', ') }}
{%- endmacro %}
