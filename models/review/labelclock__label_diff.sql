{{ config(alias='label_diff') }}
{%- set run_context = labelclock.get_run_context() %}
{%- set changes = labelclock.changed_labels(run_context) %}
{%- set fields, label_rows = ['status', 'label', 'is_usable'], {} %}
{%- for side in ['old', 'new'] %}
{%- set labels = changes | rejectattr('problem') | map(attribute=side) | select | list %}
{%- do label_rows.update({
    side: labelclock.select_label_rows(labelclock.bind_labels(labels, [run_context.load.cutoff], run_context.load), run_context.load, []),
}) %}
{%- endfor %}

with pairs as (
    select
        coalesce(old_rows.label_name, new_rows.label_name) as label_name,
        coalesce(old_rows.prediction_id, new_rows.prediction_id) as prediction_id
        {%- for side in ['old', 'new'] %}{% for name in fields %},
        {{ side }}_rows.{{ name }} as {{ side }}_{{ name }}
        {%- endfor %}{% endfor %}
    from ({{ label_rows.old }}) as old_rows
    full outer join ({{ label_rows.new }}) as new_rows
        on {{ labelclock.equal_on('old_rows', 'new_rows', ['label_name', 'prediction_id']) }}
),

problems as (
    {{ labelclock.select_records(changes | selectattr('problem') | list, {'label_name': 'text', 'problem': 'text'}) }}
),

moves as (
    select
        label_name,
        old_status,
        new_status,
        {%- for side in ['old', 'new'] %}
        count(case when {{ side }}_is_usable then 1 end) as {{ side }}_usable_rows,
        count(case when {{ side }}_is_usable and {{ side }}_label = 1 then 1 end) as {{ side }}_positives,
        {%- endfor %}
        count(*) as row_count,
        {%- for class in [0, 1] %}
        count(case when old_is_usable and old_label = {{ class }} then 1 end) as old_class_{{ class }},
        count(case
            when old_is_usable and new_is_usable and old_label = {{ class }} and new_label = old_label then 1
        end) as kept_class_{{ class }},
        {%- endfor %}
        count(case when old_label <> new_label then 1 end) as flipped_rows,
        min(prediction_id) as first_example_id,
        max(prediction_id) as last_example_id
    from pairs
    group by label_name, old_status, new_status
),

{% set total = 'sum(moves.{0}) over (partition by moves.label_name)' %}
{% set rates = {} %}
{% for side in ['old', 'new'] %}
{% do rates.update({side: labelclock.ratio(total.format(side ~ '_positives'), total.format(side ~ '_usable_rows'))}) %}
{% endfor %}
final as (
    select
        coalesce(moves.label_name, problems.label_name) as label_name,
        {{ labelclock.columns_of('moves', [
            'old_status', 'new_status', 'row_count', 'flipped_rows', 'old_usable_rows', 'new_usable_rows',
            'first_example_id', 'last_example_id',
        ]) }},
        -- Each class is judged by itself, since a rare class is a small share of all rows.
        greatest(
            {{ labelclock.ratio(total.format('old_class_0 - moves.kept_class_0'), total.format('old_class_0')) }},
            {{ labelclock.ratio(total.format('old_class_1 - moves.kept_class_1'), total.format('old_class_1')) }}
        ) as flip_share,
        {{ rates.old }} as old_positive_rate,
        {{ rates.new }} as new_positive_rate,
        {{ rates.new }} - {{ rates.old }} as rate_change,
        problems.problem
    from moves
    full outer join problems on moves.label_name = problems.label_name
)

select * from final
