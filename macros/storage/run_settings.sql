{#- The time, cutoff and mode of this invocation. -#}

{% macro check_cutoff(value, asked_by) %}
    {% set cutoff = labelclock.parse_time(value) %}
    {% if cutoff is none %}
        {% do labelclock.refuse(asked_by ~ ' cannot read the cutoff `' ~ value
            ~ '`. Write a date or time in ISO order, such as 2025-06-01 or 2025-06-01T12:00:00+02:00.') %}
    {% elif cutoff > labelclock.run_time() %}
        {% do labelclock.refuse(asked_by ~ ' has the cutoff ' ~ cutoff ~ ' UTC, which is in the future. Give a time up to '
            ~ labelclock.run_time() ~ '.') %}
    {% endif %}
    {% do return(cutoff) %}
{% endmacro %}


{% macro run_time() %}{% do return(labelclock.time_text(run_started_at.astimezone(modules.pytz.utc))) %}{% endmacro %}


{#- --empty and --sample show a part of each source, which proves nothing about a feed. -#}
{% macro is_trial_run() %}
    {#- dbt v2 leaves `sample` out of invocation_args_dict. -#}
    {% set sample = invocation_args_dict.get('sample') if dbt_version.startswith('1.')
        else env_var('DBT_SAMPLE', '') or env_var('DBT_ENGINE_SAMPLE', '') or modules.re.search(' --sample[ =]', invocation_args_dict.invocation_command) %}
    {% do return(true if invocation_args_dict.get('empty') or sample else false) %}
{% endmacro %}


{#- The cutoff of a run that loads. -#}
{% macro get_run_cutoff() %}
    {% set requested = var('labelclock_cutoff', none) %}
    {% do return(labelclock.run_time() if requested is none else labelclock.check_cutoff(requested, 'labelclock_cutoff')) %}
{% endmacro %}


{#- Whether the load and the guards must check all rows in this invocation. -#}
{% macro is_full_audit() %}
    {% do return(flags.FULL_REFRESH or 'labelclock_full_audit' in invocation_args_dict.get('select') | string) %}
{% endmacro %}


{#- The source's `lookback` in seconds, or none where all rows must be read. An open problem can be repaired in any row. -#}
{% macro get_lookback_seconds(source, load) %}
    {% set is_applied = source.lookback and not labelclock.is_full_audit() and not labelclock.has_open_problem(source, load) %}
    {% do return(labelclock.duration_bounds(source.lookback).longest if is_applied else none) %}
{% endmacro %}


{% macro has_open_problem(source, load) %}
    {% do return(load.problems | selectattr('status', 'eq', 'open') | selectattr('severity', 'ne', 'warning')
        | selectattr('source_kind', 'eq', source.kind) | selectattr('source_name', 'eq', source.name) | list != []) %}
{% endmacro %}
