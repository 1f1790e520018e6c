{#- One row for each prediction of a set, and one column for each label, NULL wherever that label is not usable. -#}

{% macro wide_training_set(label_names, cutoff=none, load=none) -%}
{%- set run_context = labelclock.get_run_context(label_names, load, 'wide_training_set') -%}
{%- set sets = run_context.labels | map(attribute='set_name') | unique(case_sensitive=true) | list -%}
{%- set slices = run_context.declared.sets.get(sets | first, {}).get('slices', {}) | list -%}
{%- set fields = ['prediction_id', 'predicted_at', 'cutoff', 'entity', 'score', 'decision', 'model_version', 'contract_version'] + slices -%}
{%- set names = run_context.labels | map(attribute='name') | list -%}

{%- if sets | length > 1 -%}
    {%- do labelclock.refuse('wide_training_set needs labels of one prediction set, but these belong to ' ~ sets | join(' and ') ~ '. Call it once for each.') -%}
{%- elif (fields + names) | unique | list | length < (fields + names) | length or names | map('length') | select('gt', 63) | list -%}
    {%- do labelclock.refuse('wide_training_set makes a column of each label name, so these must differ from each other and from '
        ~ fields | join(', ') ~ ', and have at most 63 characters. Rename the label.') -%}
{%- endif -%}
{%- set cutoffs, taken = labelclock.parse_cutoffs(cutoff, run_context.load, 'wide_training_set'), [] -%}
{%- for _ in names %}{% do taken.append({'label_' ~ loop.index: labelclock.quantity('label')}) %}{% endfor -%}
{%- do labelclock.stored('labels') -%}

{%- call(at) labelclock.union_over(cutoffs if names else [], dict.fromkeys(fields, 'text')) %}
select
    {{ labelclock.list_replacing(fields, {'cutoff': labelclock.time_literal(at)}) }}
    {%- for name in names %},
    label_{{ loop.index }} as {{ labelclock.identifier(name) }}
    {%- endfor %}
from {{ labelclock.pivot_labels(labelclock.bind_labels(run_context.labels, [at], run_context.load), run_context.load, taken, slices) }} as label_rows
{% endcall -%}
{%- endmacro %}
