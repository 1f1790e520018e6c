{#- The rows of `labels` at a past cutoff, or a list of them, and optionally as they stood after a given load. -#}

{% macro labels_as_of(cutoff=none, label_name=none, load=none) -%}
    {#- In `dbt build`, a model that depends on `labels` is skipped when a guard fails. -#}
    {%- do labelclock.stored('labels') -%}
    {{ labelclock.select_labels(cutoff, label_name, load) }}
{%- endmacro %}


{% macro training_set_as_of(cutoff=none, label_name=none, load=none) -%}
    select * from ({{ labelclock.labels_as_of(cutoff, label_name, load) }}) as labels where is_usable
{%- endmacro %}


{% macro select_labels(cutoff=none, label_name=none, load_id=none) -%}
    {%- set run_context = labelclock.get_run_context(label_name, load_id, 'labels_as_of') -%}
    {%- set load = run_context.load -%}
    {%- set labels = labelclock.bind_labels(run_context.labels, labelclock.parse_cutoffs(cutoff, load, 'labels_as_of'), load) -%}
    {{ labelclock.select_label_rows(labels, load, run_context.slices) }}
{%- endmacro %}


{% macro parse_cutoffs(cutoff, load, caller_name) %}
    {% set cutoffs = [] %}
    {% for requested in (cutoff if cutoff is sequence and cutoff is not string else [cutoff]) %}
        {% do cutoffs.append(load.cutoff if requested is none else labelclock.check_cutoff(requested, caller_name)) %}
    {% endfor %}
    {% do return(cutoffs | unique | list) %}
{% endmacro %}
