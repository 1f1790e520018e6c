{#- A time in UTC, or NULL. `bare_date` says which instant a date stands for: day_start, day_end or next_day. -#}

{% macro read_time(column, kind, zone='UTC', bare_date='day_start') -%}
    {%- set timestamp = labelclock.column_type('timestamp') -%}
    {%- if kind == 'text' -%}
        {#- The forms that programs write need no trimming or rewriting, which would take ten times as long. -#}
        {%- set text, exact = labelclock.as_text(column), labelclock.day_pattern() ~ '[ T]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]{1,6})?' -%}
        case
            when {{ labelclock.matches(text, exact ~ '$') }} then {{ labelclock.local_to_utc('cast(' ~ text ~ ' as ' ~ timestamp ~ ')', zone) }}
            when {{ labelclock.matches(text, exact ~ '(Z|[+]00(:00)?)$') }}
                then cast(split_part(split_part({{ text }}, '+', 1), 'Z', 1) as {{ timestamp }})
            else {{ labelclock.parse_time_text(labelclock.read_text(column, kind), zone, bare_date) }}
        end
    {%- else -%}
        {%- set moment = labelclock.instant_to_utc(column) if kind == 'instant' else 'cast(' ~ column ~ ' as ' ~ timestamp ~ ')' -%}
        {#- Outside these years lie only placeholders, such as infinity and 9999-12-31. -#}
        case when {{ moment }} >= {{ labelclock.time_literal('1900-01-01') }} and {{ moment }} < {{ labelclock.time_literal('3000-01-01') }}
            then {% if kind == 'date' %}{{ labelclock.place_date(moment, zone, bare_date) }}
            {%- elif kind == 'timestamp' %}{{ labelclock.local_to_utc(moment, zone) }}
            {%- else %}{{ moment }}{% endif %}
        end
    {%- endif -%}
{%- endmacro %}


{% macro place_date(midnight, zone, bare_date) -%}
    {%- set utc = labelclock.local_to_utc(labelclock.add_seconds(midnight, 0 if bare_date == 'day_start' else 86400), zone) -%}
    {{ labelclock.add_seconds(utc, '-0.000001') if bare_date == 'day_end' else utc }}
{%- endmacro %}


{#- Rewrites the two forms on which engines disagree: a zone straight after the minutes, and digits past the microsecond. -#}
{% macro parse_time_text(text, zone, bare_date) -%}
    {%- set timestamp = labelclock.column_type('timestamp') -%}
    {%- set rest = "replace(replace(substr(" ~ text ~ ", 17), ' ', ''), 'UTC', 'Z')" -%}
    {%- set standard -%}
        substr({{ text }}, 1, 16) || case
            when substr({{ text }}, 17, 1) <> ':' then ':00' || {{ rest }}
            when {{ labelclock.matches(text, '[.][0-9]{7}') }}
                then substr({{ text }}, 17, 10) || trim(leading '0123456789' from substr({{ rest }}, 11))
            else {{ rest }}
        end
    {%- endset -%}
    case when {{ labelclock.matches(text, labelclock.time_pattern()) }} then case
        when length({{ text }}) = 10
            then {{ labelclock.place_date('cast(' ~ text ~ ' as ' ~ timestamp ~ ')', zone, bare_date) }}
        when {{ labelclock.matches('substr(' ~ text ~ ', 17)', '[ZU+-]') }}
            then {{ labelclock.instant_to_utc('cast(' ~ standard ~ ' as ' ~ labelclock.column_type('instant') ~ ')') }}
        else {{ labelclock.local_to_utc('cast(' ~ standard ~ ' as ' ~ timestamp ~ ')', zone) }}
    end end
{%- endmacro %}


{#- Admits only days that exist, so that a cast behind it cannot raise on any engine. -#}
{% macro day_pattern() %}
    {% set common_day = '(19|2[0-9])[0-9]{2}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)' %}
    {% set leap_day = '((19|2[0-9])(0[48]|[2468][048]|[13579][26])|2[048]00)-02-29' %}
    {% do return('^(' ~ common_day ~ '|' ~ leap_day ~ ')') %}
{% endmacro %}


{% macro time_pattern() %}
    {% set clock = '[ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?' %}
    {% do return(labelclock.day_pattern() ~ '(' ~ clock ~ '( ?(Z|UTC|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?))?)?$') %}
{% endmacro %}
