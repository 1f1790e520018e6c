-- A count and a checksum find a faulty label cheaply. Only its rows are then grouped, to name them.
-- depends_on: {{ labelclock.stored('labels') }}
{%- set run_context = labelclock.get_run_context() %}
{%- set load, labels = run_context.load, labelclock.bind_to_run(run_context) %}

{% call labelclock.register_guard() %}
{% if labels %}
{%- set checked, scope = labelclock.create_config(labels, load), labelclock.get_guard_scope(run_context) %}
{%- set fields = ['prediction_id', 'predicted_at', 'entity'] %}
{%- set checksum = 'sum(' ~ labelclock.row_hash(fields) ~ ')' %}
{%- set is_checked = labelclock.is_recent_or_in_rotation(scope, checked) %}
with names as (
    {{ labelclock.select_config(
        checked.steps | selectattr('step_index', 'eq', 1) | list, {'label_name': 'text', 'set_index': 'int'}
    ) }}
),

actual as {{ labelclock.hint_inline() if not scope.is_full }}(
    select
        label_name,
        {{ fields | join(', ') }}
    from {{ labelclock.stored('labels') }}
    where load_id = {{ load.load_id }} and {{ is_checked }}
),

expected as {{ labelclock.hint_inline() }}(
    {{ labelclock.select_predictions_at_cutoff(checked, fields, is_checked) }}
),

sums as (
    select
        label_name,
        count(*) as row_count,
        {{ checksum }} as checksum
    from actual
    group by label_name

    union all

    select
        names.label_name,
        sets.row_count,
        sets.checksum
    from (
        select
            set_index,
            count(*) as row_count,
            {{ checksum }} as checksum
        from expected
        group by set_index
    ) as sets
    inner join names on sets.set_index = names.set_index
),

faulty as (
    select distinct label_name
    from sums
    group by label_name, row_count, checksum
    having count(*) = 1
),

both_sides as (
    select
        actual.label_name,
        {{ labelclock.columns_of('actual', fields) }},
        1 as side
    from actual
    inner join faulty on actual.label_name = faulty.label_name

    union all

    select
        names.label_name,
        {{ labelclock.columns_of('expected', fields) }},
        -1 as side
    from expected
    inner join names on expected.set_index = names.set_index
    inner join faulty on names.label_name = faulty.label_name
)

select
    label_name,
    prediction_id,
    case
        when max(side) < 0 then 'it has no row at the last load; run `dbt build` if only the load was run'
        when min(side) > 0 then 'it has a row that no stored prediction matches'
        else 'it has more than one row'
    end as problem
from both_sides
group by label_name, {{ fields | join(', ') }}
having count(*) <> 2 or sum(side) <> 0
{% else %}
{{ labelclock.no_rows({'problem': 'text'}) }}
{% endif %}
{% endcall %}
