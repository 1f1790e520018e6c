{#-
    An audit returns findings. A problem is a finding that is tracked from load to load under one problem_id. It stays
    open while the audit finds it, unless the user accepts it. docs/audit.md lists the kinds.
-#}

{% macro create_finding(kind, source, description, remedy, fields={}) %}
    {% do return(dict(dict(
        dict.fromkeys(labelclock.ledger_columns().problem_events),
        kind=kind, source_kind=source.kind, source_name=source.name, revision=source.revision, status='open', severity='error',
        description=source.title[:1] | upper ~ source.title[1:] ~ ' ' ~ description, remedy=remedy,
    ), **fields)) %}
{% endmacro %}


{#- These stop the load before it stores a row. -#}
{% macro list_blocking_kinds() %}
    {% do return(['id_format_changed', 'key_format_changed', 'withheld_cleared', 'swapped_times', 'mass_deletion', 'mass_edit', 'history_lost']) %}
{% endmacro %}


{#- The previous load's problems, with the acceptances recorded since. Those that were open have an `accepted_load_id`. -#}
{% macro apply_acceptances(previous_load, load) %}
    {% set query %}
        select problem_id, accepted_as, load_id from {{ labelclock.stored('corrections') }}
        where action = 'accept' and correction_id > {{ previous_load.correction_id }} and correction_id <= {{ load.correction_id }}
        order by correction_id
    {% endset %}
    {% set acceptances, problems = {}, [] %}
    {% for row in (labelclock.fetch(query) if load.correction_id > previous_load.correction_id else []) %}
        {% do acceptances.update({row.problem_id | int: row}) %}
    {% endfor %}
    {% for problem in previous_load.problems %}
        {% set acceptance = acceptances.get(problem.problem_id) %}
        {% do problems.append(dict(problem, status='accepted', accepted_as=acceptance.accepted_as,
            accepted_load_id=acceptance.load_id | int if problem.status == 'open' else none) if acceptance else dict(problem)) %}
    {% endfor %}
    {% do return(problems) %}
{% endmacro %}


{#- {kind: the last load before its acceptance}, for the source's problems that this load accepts. -#}
{% macro get_accepted_kinds(source, problems) %}
    {% set kinds = {} %}
    {% for problem in problems if problem.get('accepted_load_id') and problem.kind in ['rejected_rows', 'vanished_rows']
        and (problem.source_kind, problem.source_name) == (source.kind, source.name) %}
        {% do kinds.update({problem.kind: problem.accepted_load_id}) %}
    {% endfor %}
    {% do return(kinds) %}
{% endmacro %}


{#- An acceptance lets one load through. The accepted problem takes that load's range, which may have grown. -#}
{% macro list_unaccepted(findings, problems) %}
    {% set unaccepted = [] %}
    {% for finding in findings %}
        {% set accepted = labelclock.find_problem(finding, problems | selectattr('accepted_load_id') | list) %}
        {% do accepted.update(range_start=finding.range_start, range_end=finding.range_end) if accepted else unaccepted.append(finding) %}
    {% endfor %}
    {% do return(unaccepted) %}
{% endmacro %}


{% macro find_problem(finding, problems) %}
    {% for problem in problems %}
        {% set differences = [] %}
        {% for name in ['kind', 'source_kind', 'source_name', 'revision', 'prediction_set', 'segment'] if problem[name] != finding[name] %}
            {% do differences.append(name) %}
        {% endfor %}
        {% if not differences and (finding.kind not in ['arrival_gap', 'match_collapsed', 'source_empty']
            or (problem.range_start < finding.range_end and finding.range_start < problem.range_end)) %}
            {% do return(problem) %}
        {% endif %}
    {% endfor %}
    {% do return(none) %}
{% endmacro %}


{#- The problems after this load. A load that `is_stopped` has not audited the ledgers, so it keeps their problems. -#}
{% macro merge_findings(findings, previous_problems, load, is_stopped=false) %}
    {% set problems, unmatched = [], [] %}
    {% for problem in previous_problems %}
        {% set is_kept = problem.status == 'accepted' or (is_stopped and problem.kind not in labelclock.list_blocking_kinds()) %}
        {% do (problems if is_kept else unmatched).append(problem) %}
    {% endfor %}

    {#- The other audits leave accepted ranges and rows out. These judge a whole source, so they find an accepted problem again. -#}
    {% set source_wide = problems | selectattr('kind', 'in', ['no_match', 'early_outcomes', 'source_empty', 'backfill']) | list %}
    {% for problem in source_wide if problem.is_ongoing and problem.accepted_as == 'lost' and not is_stopped %}
        {% do problem.update(range_end=load.loaded_at, is_ongoing=labelclock.find_problem(problem, findings) is not none) %}
    {% endfor %}
    {% for finding in findings %}
        {% set accepted = labelclock.find_problem(finding, source_wide | reverse | list) %}
        {% if not accepted or (accepted.accepted_as == 'lost' and not accepted.is_ongoing)
            or (finding.kind == 'backfill' and finding.status == 'open' and finding.actual_count > accepted.actual_count) %}
            {% set previous = labelclock.find_problem(finding, unmatched) %}
            {% do unmatched.remove(previous) if previous %}
            {% do load.update(problem_id=load.problem_id + 1) if not previous %}
            {% do problems.append(dict(finding,
                problem_id=previous.problem_id if previous else load.problem_id,
                first_load_id=previous.first_load_id if previous else load.load_id,
            )) %}
        {% endif %}
    {% endfor %}
    {% do return(problems) %}
{% endmacro %}


{% macro store_problems(problems, load) %}
    {% set records = [] %}
    {% for problem in problems %}
        {% do records.append(dict(problem, load_id=load.load_id, remedy=problem.remedy.replace('<problem_id>', problem.problem_id | string))) %}
    {% endfor %}
    {% do labelclock.append_records(labelclock.stored('problem_events'), labelclock.ledger_columns().problem_events, records) %}
    {% do load.update(problems=records) %}
{% endmacro %}


{#- After the commit. `problems` is a copy of each problem's latest row. -#}
{% macro publish_problems(load) %}
    {% set query %}
        select {{ labelclock.list_replacing(labelclock.ledger_columns().problems, {
            'status': 'case when load_id = ' ~ load.load_id ~ " then status else 'closed' end",
        }) }}
        from (
            select events.*, row_number() over (partition by problem_id order by load_id desc) as recency
            from {{ labelclock.stored('problem_events') }} as events
            where {{ labelclock.is_committed(load) }}
        ) as ranked
        where recency = 1
    {% endset %}
    {% do labelclock.replace_rows(labelclock.stored('problems'), query) if load.problem_id %}
    {% for problem in load.problems if problem.status == 'open' %}
        {% do log('labelclock: ' ~ labelclock.format_problem(problem) ~ ' ' ~ problem.get('example', ''), info=true) %}
    {% endfor %}
{% endmacro %}


{% macro format_problem(problem) -%}
    problem {{ problem.problem_id }} ({{ problem.kind }}, {{ problem.severity }}). {{ problem.description }}
    {%- if problem.range_start %} Range: {{ problem.range_start[:19] }} to {{ problem.range_end[:19] }} UTC.{% endif %}
    {%- if problem.expected_count is not none %} Expected {{ problem.expected_count }}, actual {{ problem.actual_count }}.{% endif %}
    {%- if problem.held_from %} The watermark is held at {{ problem.held_from[:19] }}.{% endif %} {{ problem.remedy }}
{%- endmacro %}


{#- The end of a remedy. `outcomes` says whether the user must state what became of the outcomes. -#}
{% macro describe_acceptance(outcomes=true) -%}
    run `dbt run-operation accept_problem --args '{problem_id: <problem_id>{{ ', outcomes: lost' if outcomes }}}'`
    {{- ', or with `outcomes: complete` if none is missing' if outcomes }}.
{%- endmacro %}


{#- The types of the columns that the audits fetch. -#}
{% macro get_audit_types() %}
    {% do return(dict(dict.fromkeys(['range_start', 'range_end', 'held_from'], 'timestamp'), **dict.fromkeys([
        'expected_count', 'actual_count', 'duplicate_count', 'gone_count', 'new_count', 'shared_count', 'source_index', 'join_index',
        'first_day', 'last_day', 'present_count', 'backfilled_count',
    ], 'bigint'))) %}
{% endmacro %}
