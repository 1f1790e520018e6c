{#- A label row's `label`, `count`, `value` or `credit`. It is NULL unless the row is usable. -#}
{% macro quantity(name) -%}
    {{ {'label': 'case when is_usable then label end', 'count': 'outcome_count', 'value': 'outcome_value', 'credit': 'credit'}[name] }}
{%- endmacro %}


{#- One row for each prediction, with the ledger's `fields`, each part's column, `reward`, and the part that it waits for. -#}
{% macro reward_rows(reward, run_context, fields=[]) -%}
{%- set labels, taken, columns = [], [], [] -%}
{%- for name, parts in reward.parts | groupby('label', case_sensitive=true) -%}
    {%- set terms = {'mature_' ~ loop.index: "is_mature and rule_number > 2"} -%}
    {%- for part in parts -%}
        {%- set delay = labelclock.ratio(labelclock.micros_between('predicted_at', 'coalesce(outcome_at, window_end, predicted_at)'),
            part.half_life.seconds * 1000000) if part.half_life -%}
        {%- do terms.update({part.column: labelclock.as_double(part.weight) ~ ' * ' ~ labelclock.quantity(part.of)
            ~ (' * power(' ~ labelclock.as_double(0.5) ~ ', least(200, ' ~ delay ~ '))' if part.half_life else '')}) -%}
    {%- endfor -%}
    {%- do labels.append(dict(labelclock.bind_to_run(run_context, [name])[0], is_timed=parts | selectattr('half_life') | list != [])) -%}
    {%- do taken.append(terms) -%}
{%- endfor -%}
{%- for part in reward.parts %}{% do columns.append(adapter.quote(part.column)) %}{% endfor -%}
select
    parts.*,
    {{ columns | join(' + ') }} as reward,
    {% for _ in labels %}mature_{{ loop.index }}{{ ' and ' if not loop.last }}{% endfor %} as is_mature,
    case
        {%- for part in reward.parts %}
        when {{ columns[loop.index0] }} is null then {{ labelclock.as_text(labelclock.text_literal(part.label)) }}
        {%- endfor %}
    end as missing_part
from {{ labelclock.pivot_labels(labels, run_context.load, taken, fields) }} as parts
{%- endmacro %}


{#- {column: (type, expression over the label's row)}. A step of a funnel has a second mask, for the rows that reached it. -#}
{% macro task_columns(label, option) %}
    {% set name = labelclock.name_column('', label.name) %}
    {% set is_known = 'is_usable and (label = 0 or ' ~ labelclock.quantity(option.weight) ~ ' >= 0)' if option.weight else 'is_usable' %}
    {% set columns = {name: ('int', 'case when ' ~ is_known ~ ' then label end'), name ~ '_mask': ('boolean', 'coalesce(' ~ is_known ~ ', false)')} %}
    {% if option.weight %}
        {% do columns.update({name ~ '_weight': ('double', labelclock.as_double(
            'case when ' ~ is_known ~ ' then case when label = 1 then ' ~ labelclock.quantity(option.weight) ~ ' else 1 end end'))}) %}
    {% endif %}
    {% if label.given %}
        {% do columns.update({name ~ '_conditional_mask': ('boolean', 'coalesce(' ~ is_known ~ ' and conditional_label is not null, false)')}) %}
    {% endif %}
    {% do return(columns) %}
{% endmacro %}
