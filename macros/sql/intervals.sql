{#- A row is valid at the cutoffs [valid_from, valid_to). These bounds stand for open ends; no stored time reaches them. -#}

{% macro get_min_time() %}{% do return(labelclock.time_literal('1800-01-01')) %}{% endmacro %}


{% macro get_max_time() %}{% do return(labelclock.time_literal('9999-01-01')) %}{% endmacro %}


{#- Each of `rows` once for each interval [interval_from, interval_to) in which the valid rows of its `keys` are constant. -#}
{% macro split_intervals(rows, keys, is_temporal=true) -%}
    {%- if is_temporal -%}
    select members.*, intervals.interval_from, intervals.interval_to
    from {{ rows }} as members
    inner join (
        select
            edges.*,
            lead(interval_from) over (partition by {{ keys | join(', ') }} order by interval_from) as interval_to
        from (
            select distinct {{ keys | join(', ') }}, case when is_start then valid_from else valid_to end as interval_from
            from {{ rows }} as members
            cross join (values (true), (false)) as sides (is_start)
        ) as edges
    ) as intervals
        on {{ labelclock.equal_on('members', 'intervals', keys) }}
            and members.valid_from <= intervals.interval_from and intervals.interval_from < members.valid_to
    {%- else -%}
    select members.*, valid_from as interval_from, valid_to as interval_to from {{ rows }} as members
    {%- endif -%}
{%- endmacro %}
