{#- The labelled rows of a user's table that have an unknown id, or for which `condition` holds of `claimed` and `known`. -#}

{% macro compare_with_labels(table, column_name, label_name, prediction_id, cutoff, condition, problem) -%}
{%- if label_name is not string or prediction_id is not string -%}
    {%- do labelclock.refuse("this test needs `label_name` and `prediction_id` (your table's id column) under `arguments:`.") -%}
{%- endif -%}
{%- set known = labelclock.select_labels(cutoff, label_name) -%}
{%- if execute -%}
{%- set rows = '(select * from ' ~ table ~ ') as tested' -%}
{%- set fields = labelclock.probe(rows, {'prediction_id': prediction_id, 'column_name': column_name}, 'the test on ' ~ label_name) -%}
with claimed as (
    select
        {{ labelclock.read_key('raw_id', fields.prediction_id.kind) }} as prediction_id,
        case {{ labelclock.read_flag('raw_label', fields.column_name.kind) }} when true then 1 when false then 0 end as label,
        raw_label
    from (select {{ fields.prediction_id.sql }} as raw_id, {{ fields.column_name.sql }} as raw_label from {{ rows }}) as raw
    where {{ labelclock.is_given('raw_label', fields.column_name.kind) }}
)

select
    claimed.prediction_id,
    claimed.raw_label as your_label,
    known.label as known_label,
    known.status,
    known.reason,
    case when known.prediction_id is null then 'no prediction has this id at the cutoff' else '{{ problem }}' end as problem
from claimed
left join ({{ known }}) as known on claimed.prediction_id = known.prediction_id
where known.prediction_id is null or ({{ condition }})
{%- endif -%}
{%- endmacro %}
