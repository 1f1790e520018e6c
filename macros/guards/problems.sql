{#- The guards that report what the last load's audit found. -#}

{% macro list_join_kinds() %}{% do return(['no_match', 'match_collapsed', 'early_outcomes']) %}{% endmacro %}


{#- The open problems of one severity that no other guard reports. Rejected rows that are still in their source have their own. -#}
{% macro select_open_problems(severity) -%}
    {%- set records = [] -%}
    {%- for problem in labelclock.last_load().problems if (problem.status, problem.severity) == ('open', severity)
        and problem.kind not in labelclock.list_join_kinds() + ['rejected_rows'] -%}
        {%- do records.append({'message': labelclock.format_problem(problem) | string}) -%}
    {%- endfor -%}
    {{ labelclock.select_records(records, {'message': 'text'}) }}
{%- endmacro %}


{#- Each label with each sign of a wrong join. `is_tolerated` selects those that only warn, or the others. -#}
{% macro select_join_problems(is_tolerated) -%}
    {%- set load, records = labelclock.last_load(), [] -%}
    {%- for problem in load.problems if problem.status == 'open' and problem.kind in labelclock.list_join_kinds() -%}
        {%- for label in labelclock.declarations().labels.values() if label.set_name == problem.prediction_set
            and problem.source_name in label.sources | map(attribute='feed_name') | list
            and problem.severity != 'info' and (problem.kind in label.tolerate or problem.severity == 'warning') == is_tolerated -%}
            {%- do records.append({
                'label_name': label.name, 'feed_name': problem.source_name, 'problem': problem.kind,
                'message': labelclock.format_problem(problem) | string,
            }) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ labelclock.select_records(records, dict.fromkeys(['label_name', 'feed_name', 'problem', 'message'], 'text')) }}
{%- endmacro %}


{#- The rejected rows in each source that are not tolerated, and the problems of those that have left it. -#}
{% macro select_rejection_problems() -%}
    {%- set records = [] -%}
    {%- for problem in labelclock.last_load().problems if (problem.status, problem.kind) == ('open', 'rejected_rows') -%}
        {%- do records.append({'source_name': problem.source_name, 'reason': none, 'message': labelclock.format_problem(problem) | string}) -%}
    {%- endfor -%}
    {{ labelclock.rejection_summary(tolerated=false) }}
    union all
    {{ labelclock.select_records(records, dict.fromkeys(['source_name', 'reason', 'message'], 'text')) }}
{%- endmacro %}
