{#-
    Gives each left row the right row that was current at its time. See docs/macros.md.

    Right rows are ranked by when they applied, then by when they became known. Each becomes available at the later of
    the two, so one sorted pass with a running maximum finds the best available rank at every left time.
-#}

{% macro as_of_join(
    left, right, keys, left_time, right_time, columns,
    known_at=none, max_age=none, strict=false, order_by=[], valid_to=none, is_deleted=none
) -%}
{%- if not execute %}{% do return('select 1') %}{% endif -%}
{%- set plan = labelclock.plan_as_of_join(left, right, {
    'keys': keys, 'left_time': left_time, 'right_time': right_time, 'columns': columns, 'known_at': known_at,
    'max_age': max_age, 'strict': strict, 'order_by': order_by, 'valid_to': valid_to, 'is_deleted': is_deleted,
}) -%}
{%- set key_columns = plan.key_columns | join(', ') -%}
{#- With valid_to, asof_state holds a sequence number above the rank, so that its maximum is the latest change. -#}
{%- set rank_limit = 4294967296 %}

with asof_left as (
    select * from {{ plan.left.from_sql }}
),

asof_left_times as (
    {{ labelclock.select_as_of_values(plan.left, is_distinct=true) }}
),

asof_right as (
    select
        versions.*,
        row_number() over (
            partition by {{ key_columns }}
            order by asof_right_time, asof_known_at
                {%- for name in plan.right.payload %}, {{ name }} nulls first{% endfor %}
                {{- ', asof_valid_to nulls last' if valid_to }}
        ) as asof_rank
    from (
        {{ labelclock.select_as_of_values(plan.right) }}
    ) as versions
),

asof_changes as (
    {%- if valid_to %}
    {{ labelclock.select_interval_changes(key_columns, rank_limit, has_revisions=known_at is not none) }}
    {%- else %}
    select {{ key_columns }}, greatest(asof_right_time, asof_known_at) as asof_at, asof_rank as asof_state
    from asof_right
    where asof_right_time is not null and asof_known_at is not null
    {%- endif %}
),

asof_picks as (
    select
        timeline.*,
        max(asof_state) over (
            partition by {{ key_columns }}
            order by asof_at nulls first, asof_state nulls {{ 'first' if strict else 'last' }}
            rows unbounded preceding
        ) % {{ rank_limit }} as asof_best_rank
    from (
        select
            {{ key_columns }}, asof_left_time as asof_at, asof_left_time_raw,
            {{ labelclock.null_of('bigint') }} as asof_state
        from asof_left_times
        union all
        select {{ key_columns }}, asof_at, null, asof_state from asof_changes
    ) as timeline
),

asof_matches as (
    select
        {{ labelclock.columns_of('asof_picks', plan.key_columns) }},
        asof_picks.asof_left_time_raw
        {%- for name, value in plan.added_columns.items() %},
        asof_right.{{ value }} as {{ name }}
        {%- endfor %}
    from (
        select *, true as is_left_row
        from asof_picks
        where asof_left_time_raw is not null
            {%- for name in plan.key_columns %} and {{ name }} is not null{% endfor %}
    ) as asof_picks
    {{ labelclock.get_lookup_join() }} asof_right
        on asof_picks.asof_best_rank = asof_right.asof_rank
            and {{ labelclock.equal_on('asof_picks', 'asof_right', plan.key_columns) }}
            {%- if plan.right.max_age %}
            and asof_picks.asof_at <= asof_right.asof_expires_at
            {%- endif %}
            {%- if plan.right.is_deleted %}
            and asof_right.asof_is_deleted = 0
            {%- endif %}
    {#- Without coalesce, PostgreSQL would turn its full join into a left join. #}
    where coalesce(is_left_row, false)
)

{# The added names are unqualified, so that the engine rejects one that a left column has already. -#}
select asof_left.*, {{ plan.added_columns | list | join(', ') }}
from asof_left
{{ labelclock.get_lookup_join() }} asof_matches
    on {{ plan.left.times.left_time.sql }} = asof_matches.asof_left_time_raw
        {%- for key in plan.left.key_fields %}
        and {{ labelclock.read_as_of_key(key.sql, key.kind) }} = asof_matches.asof_key_{{ loop.index }}
        {%- endfor %}
{%- endmacro %}
