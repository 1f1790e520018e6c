{{ config(alias='multi_task_set', enabled=labelclock.is_model_declared('multi_task_set')) }}
{%- set run_context, tasks = labelclock.get_run_context(), {} %}
{%- set columns = {'prediction_set': 'text', 'prediction_id': 'text', 'predicted_at': 'timestamp'} %}
{%- set names = columns | list %}
{%- for name, option in labelclock.labels_asking(run_context.declared, 'task').items() %}
{%- do tasks.update({name: labelclock.task_columns(run_context.declared.labels[name], option)}) %}
{%- for column, (type, _) in tasks[name].items() %}
{%- do names.append(column) %}{% do columns.update({column: type}) %}
{%- endfor %}
{%- endfor %}
{%- do labelclock.check_distinct_columns('multi_task_set', names) %}
{%- set target_columns = (columns.items() | list)[3:] %}

-- depends_on: {{ labelclock.stored('labels') }}
{% call(of_set) labelclock.union_over(
    labelclock.bind_to_run(run_context, tasks) | groupby('set_name', case_sensitive=true) | map('last') | list, columns
) %}
{%- set taken, own = [], {} %}
{%- for label in of_set %}
{%- set terms = {} %}
{%- for column, (_, expression) in tasks[label.name].items() %}
{%- do own.update({column: 'task_' ~ own | length}) %}{% do terms.update({own[column]: expression}) %}
{%- endfor %}
{%- do taken.append(terms) %}
{%- endfor %}
select
    source_name as prediction_set,
    prediction_id,
    predicted_at
    {%- for column, type in target_columns %},
    {{ own.get(column) or ('false' if type == 'boolean' else labelclock.null_of(type)) }} as {{ adapter.quote(column) }}
    {%- endfor %}
from {{ labelclock.pivot_labels(of_set, run_context.load, taken) }} as task_rows
{% endcall %}
