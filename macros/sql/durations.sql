{#- `duration` is {seconds, months}. Months are counted in the local time of `zone`. -#}
{% macro add_duration(timestamp, duration, zone) -%}
    {%- if duration.months -%}
        {%- set local = labelclock.add_months(labelclock.utc_to_local(timestamp, zone), duration.months) -%}
        {{ labelclock.local_to_utc(local, zone) }}
    {%- else -%}
        {{ labelclock.add_seconds(timestamp, duration.seconds) }}
    {%- endif -%}
{%- endmacro %}


{#- As add_duration, over the columns `<name>_seconds`, `<name>_months` and `timezone`. `zones` are those with months. -#}
{% macro add_duration_columns(timestamp, name, zones) -%}
    {%- for zone in zones -%}
        {%- set local = labelclock.add_interval(labelclock.utc_to_local(timestamp, zone), name ~ '_months', 'month') -%}
        {{ 'case' if loop.first }} when {{ name }}_months > 0 and timezone = {{ labelclock.text_literal(zone) }}
            then {{ labelclock.local_to_utc(local, zone) }}{{ ' else ' if loop.last }}
    {%- endfor -%}
    {{ labelclock.add_interval(timestamp, name ~ '_seconds', 'second') }}{{ ' end' if zones }}
{%- endmacro %}


{#- The start of the local day, as a local time. -#}
{% macro get_local_day(timestamp, zone) -%}
    cast(cast({{ labelclock.utc_to_local(timestamp, zone) }} as date) as {{ labelclock.column_type('timestamp') }})
{%- endmacro %}
