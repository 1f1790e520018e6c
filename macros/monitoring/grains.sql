{#- A group is one member of one grain of one label, such as a week. `group_key` is short, and exact. -#}

{% macro by_grain(monitoring, rows, grains=none) -%}
    {{ labelclock.by_members(monitoring, rows, labelclock.grain_members(monitoring, grains)) }}
{%- endmacro %}


{#- The ways in which each label's rows are grouped. No label comes twice in one `batch`. -#}
{% macro grain_members(monitoring, grains=none) %}
    {% set members, prefixes = [], labelclock.once('key_prefixes', labelclock.create_key_prefixes) %}
    {% for monitor in monitoring.monitors.values() %}
        {% for grain in monitor.grains | unique if not grains or grain in grains %}
            {% for slice in (monitor.slices if grain == 'slice' else [none]) %}
                {% do members.append({
                    'grain_label': monitor.label_name, 'grain': grain, 'sliced_by': slice and slice[6:], 'batch': grain ~ loop.index,
                    'is_graded': monitor.is_graded, 'key_prefix': prefixes[[monitor.label_name, grain, slice or ''] | join(' ')],
                }) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(members) %}
{% endmacro %}


{#- {label, grain and slice: a code that no other has}. Short keys sort faster, so a code grows only to avoid a collision. -#}
{% macro create_key_prefixes() %}
    {% set prefixes, used = {}, {} %}
    {% for monitor in labelclock.monitoring().monitors.values() %}
        {% for grain in monitor.grains | unique %}
            {% for slice in (monitor.slices if grain == 'slice' else ['']) %}
                {% set name = [monitor.label_name, grain, slice] | join(' ') %}
                {% set code = 'g' ~ local_md5(name)[:5] %}
                {% do prefixes.update({name: code ~ '.' ~ used | length if code in used else code}) %}
                {% do used.update({prefixes[name]: true}) %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(prefixes) %}
{% endmacro %}


{#- Over `key_prefix`. At most one of the three has a value. -#}
{% macro get_group_key(version, period_start, slice_value) -%}
    key_prefix || coalesce('=' || coalesce({{ version }}, {{ labelclock.as_text(period_start) }}, {{ slice_value }}), '')
{%- endmacro %}


{#- Each of `rows` once for each group that holds it. Only the version grain counts a prediction once for each score. -#}
{% macro by_members(monitoring, rows, members) -%}
select members.*, {{ labelclock.get_group_key('group_version', 'group_period', 'group_slice') }} as group_key
from (
    select
        grained.*,
        grain,
        key_prefix,
        case when grain = 'model_version' then model_version end as group_version,
        case when grain = 'period' then period_start end as group_period,
        sliced_by,
        {% for slice in monitoring.slices -%}
        {{ 'case sliced_by' if loop.first }} when {{ labelclock.text_literal(slice[6:]) }} then {{ adapter.quote(slice) }}{{ ' end' if loop.last }}
        {%- else %}{{ labelclock.null_of('text') }}{% endfor %} as group_slice
    from {{ rows }} as grained
    inner join ({{ labelclock.select_config(members, dict.fromkeys(['grain_label', 'grain', 'sliced_by', 'key_prefix'], 'text')) }}) as grains
        on label_name = grain_label
    where is_primary or grain = 'model_version'
) as members
{%- endmacro %}


{#- What by_grain needs of a row, for sums that are taken before it. -#}
{% macro grain_columns(monitoring, alias=none) -%}
    {%- for name in ['label_name', 'model_version', 'is_primary', 'period_start'] + monitoring.slices -%}
        {{ alias ~ '.' if alias }}{{ adapter.quote(name) }}{{ ', ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{% macro group_names(alias) -%}
    {{ labelclock.columns_of(alias, ['label_name', 'grain', 'model_version', 'period_start', 'slice_name', 'slice_value']) }}
{%- endmacro %}


{#- Each label's declared settings, as rows. -#}
{% macro monitor_settings(monitoring) -%}
    {{ labelclock.select_records(monitoring.monitors.values() | list, {
        'label_name': 'text', 'prediction_set': 'text', 'is_graded': 'boolean', 'is_weighted': 'boolean',
        'metric': 'text', 'target': 'double', 'champion': 'text',
        'min_coverage': 'double', 'min_maturity': 'double', 'min_rows': 'int', 'proxy_for': 'text', 'made_by': 'text', 'silence': 'text',
        'step_seconds': 'bigint', 'step_unit': 'text', 'grace_seconds': 'bigint', 'planned_rows': 'int',
        'evaluation_days': 'int',
    }) }}
{%- endmacro %}


{#- A number in a sentence, with three significant digits down to 0.0001. -#}
{% macro shown(number) -%}
    case
        {%- for scale, limit in [(3, '0.1'), (4, '0.01'), (5, '0.001')] %}
        when abs({{ number }}) >= {{ limit }}{{ ' or ' ~ number ~ ' = 0' if loop.first }}
            then {{ labelclock.as_text('cast(' ~ number ~ ' as decimal(30, ' ~ scale ~ '))') }}
        {%- endfor %}
        else {{ labelclock.as_text('cast(' ~ number ~ ' as decimal(30, 6))') }}
    end
{%- endmacro %}


{#- Each value of a slice is a group with some forty rows in the marts. -#}
{% macro limit_slice_values(run_context) %}
    {% for name, prediction_set in run_context.declared.sets.items() if prediction_set.slices and run_context.load.load_id %}
        {% set query %}
            select {% for column in prediction_set.slices %}count(distinct {{ adapter.quote(column) }}) as values_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
            from ({{ labelclock.stored_predictions({'set_name': name, 'set_revision': prediction_set.revision}, run_context.load) }}) as predictions
        {% endset %}
        {% for column, count in zip(prediction_set.slices, run_query(query).rows[0]) if count > 10000 %}
            {% do labelclock.refuse(prediction_set.title ~ ' has ' ~ count ~ ' different values in the slice `' ~ column[6:]
                ~ '`, and monitoring takes up to 10000. Remove that slice, and declare a coarser one under a new name.') %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
