{#- A select from CSV, JSON Lines or Parquet, with the named spellings rewritten for intake. See docs/files.md. -#}

{% macro read_file(
    path, times={}, decimal_comma=[], decimal_point=[], nulls=[], skip=0, delimiter=none, encoding='utf-8',
    optional_columns=[]
) -%}
{%- if not execute -%}
    select 1
{%- elif path is not string or not path -%}
    {%- do labelclock.refuse("read_file needs the path of a file, such as read_file('data/orders.csv').") -%}
{%- elif times is not mapping -%}
    {%- do labelclock.refuse("read_file takes `times` as columns and their formats, such as times={'ordered_at': '%d/%m/%Y'}.") -%}
{%- elif skip is not integer or skip < 0 -%}
    {%- do labelclock.refuse('read_file cannot read `skip=' ~ skip ~ '`. Write the number of lines above the header.') -%}
{%- elif adapter.dispatch('engine_name', 'labelclock')() != 'duckdb' -%}
    {%- do labelclock.refuse('read_file runs on DuckDB only. On this engine, load ' ~ path
        ~ ' into a table with text columns, and declare that table as a `source`.') -%}
{%- else -%}
    {%- set file = labelclock.open_file(path, skip, delimiter, encoding, labelclock.one_or_more(optional_columns or [])) -%}
    {%- set spelled = labelclock.spelled_columns(path, file.columns, times, decimal_comma, decimal_point) -%}
select
    {%- for column in file.columns %}
    {%- set text = 'trim(' ~ column.sql ~ ', ' ~ labelclock.blanks() ~ ')' %}
    {%- set spelling = spelled.get(column.name) %}
    {% if not column.is_text -%}
        {{ column.sql }}
    {%- else -%}
    case
        when {{ text }} in ({{ labelclock.text_list([''] + labelclock.one_or_more(nulls)) }}) then null
        {% if spelling == 'decimal_comma' %}{{ labelclock.respell_number(text, ',', '.') }}
        {%- elif spelling == 'decimal_point' %}{{ labelclock.respell_number(text, '.', ',') }}
        {%- elif spelling %}{% for format in spelling %}{{ labelclock.respell_time(text, format) }}{% endfor %}
        {%- else %}{{ labelclock.stop_at_rounded_id(text, column.name, path) }}{% endif %}
        else {{ column.sql }}
    end
    {%- endif %} as {{ labelclock.identifier(column.name) }}{{ ',' if not loop.last }}
    {%- endfor %}
from {{ file.rows }}
{%- endif -%}
{%- endmacro %}


{% macro one_or_more(value) %}
    {% do return(value | list if value is iterable and value is not string else [value]) %}
{% endmacro %}


{#- {column name: 'decimal_comma', 'decimal_point' or a list of time formats}. -#}
{% macro spelled_columns(path, columns, times, decimal_comma, decimal_point) %}
    {% set spelled = {} %}
    {% for option, names in {'times': times, 'decimal_comma': decimal_comma, 'decimal_point': decimal_point}.items() %}
        {% for name in labelclock.one_or_more(names) %}
            {% set title = 'read_file has `' ~ name ~ '` in `' ~ option ~ '`, but ' %}
            {% for column in columns if column.name | lower == name | lower %}
                {% if not column.is_text %}
                    {% do labelclock.refuse(title ~ 'in ' ~ path ~ ' that column is not text. Take it out of `' ~ option ~ '`.') %}
                {% elif column.name in spelled %}
                    {% do labelclock.refuse(title ~ 'that column is already named in an option. Name it once.') %}
                {% endif %}
                {% do spelled.update({column.name: labelclock.time_formats(name, times[name]) if option == 'times' else option}) %}
            {% else %}
                {% do labelclock.refuse(title ~ path ~ ' has no such column. Write one of: '
                    ~ columns | map(attribute='name') | join(', ') ~ '.') %}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do return(spelled) %}
{% endmacro %}


{#- strptime makes up what a format lacks, such as the year 1900 or a morning hour, so such formats are refused. -#}
{% macro time_formats(name, given) %}
    {% set formats = labelclock.one_or_more(given) | map('string') | list or [''] %}
    {% set orders = {} %}
    {% for format in formats %}
        {% set codes = modules.re.findall('%-?(.)', format) | join %}
        {% if not modules.re.fullmatch('(?=.*[Yy])(?=.*[mbB])(?=.*d)[YymbBdaAHIpMSfz]+', codes) or ('I' in codes) != ('p' in codes) %}
            {% do labelclock.refuse('read_file cannot use the format `' ~ format ~ '` for `' ~ name ~ '`. It needs a year (%Y or %y), '
                ~ 'a month (%m, %b or %B) and a day (%d), and may have %a, %A, %H, %I with %p, %M, %S, %f and %z. '
                ~ "For example: '%d/%m/%Y %H:%M'.") %}
        {% endif %}
        {#- With a month's name or a leading year of four digits, a value fits in one way only. -#}
        {% set order = modules.re.sub('[^Yymd]', '', codes) %}
        {% if 'm' in order and order != 'Ymd' %}{% do orders.update({order | lower: format}) %}{% endif %}
    {% endfor %}
    {% if orders | length > 1 %}
        {% do labelclock.refuse('read_file has both `' ~ orders.values() | join('` and `') ~ '` for `' ~ name
            ~ '`, so day and month could be swapped. Keep the order that the file uses.') %}
    {% endif %}
    {% do return(formats) %}
{% endmacro %}


{#- Gives ISO text, so that a bare date stays one, and the declared `timezone` still applies. -#}
{% macro respell_time(text, format) -%}
    {%- set literal = labelclock.text_literal(format) -%}
    {%- set moment = 'try_strptime(' ~ text ~ ', ' ~ literal ~ ')' -%}
    {%- set moment = labelclock.instant_to_utc(moment) if '%z' in format else moment -%}
    {%- set has_clock = modules.re.search('%-?[HIz]', format) -%}
    {#- strptime takes the word `epoch` under any format, and reads 26 under %Y as the year 26. #}
        when regexp_matches({{ text }}, '[0-9]') and year({{ moment }}) >= 1900
            {#- It also takes 2026111 under %Y%m%d, which could be in January or in November. -#}
            {%- if modules.re.search('%[md]%[md]', format) and '%z' not in format %} and length(strftime({{ moment }}, {{ literal }})) = length({{ text }}){% endif %}
            then cast({{ moment if has_clock else 'cast(' ~ moment ~ ' as date)' }} as varchar){{ " || 'Z'" if '%z' in format }}
{%- endmacro %}


{#- Thousands must come in threes. Intake would accept 1.5 among decimal commas, where 1.500 is 1500, so it gets a note. -#}
{% macro respell_number(text, point, thousands) -%}
    {%- set group = '[' ~ thousands ~ " '’\\x{a0}\\x{202f}]" -%}
    {%- set number = '[+-]?([0-9]*|[1-9][0-9]{0,2}(' ~ group ~ '[0-9]{3})+)([' ~ point ~ '][0-9]+)?([eE][+-]?[0-9]+)?' -%}
        when regexp_full_match({{ text }}, {{ labelclock.text_literal(number) }})
            then replace(regexp_replace({{ text }}, {{ labelclock.text_literal(group) }}, '', 'g'), ',', '.')
        {%- if point == ',' %}
        when contains({{ text }}, '.') then {{ text }} || ' (does not fit decimal_comma)'
        {%- endif -%}
{%- endmacro %}


{#- Spreadsheets shorten numbers of 12 digits or more. Intake would take the result for a key, and join rows that differ. -#}
{% macro stop_at_rounded_id(text, name, path) -%}
        when regexp_full_match({{ text }}, '[0-9]([.,][0-9]+)?[eE][+](1[1-9]|[2-9][0-9])')
            then error({{ labelclock.text_literal('labelclock: the column `' ~ name ~ '` of ' ~ path ~ ' holds ') }} || {{ text }}
                || ', which looks like a long id that a spreadsheet has rounded. Export the file again with that column as text. '
                || 'If it is a quantity, name the column in `decimal_point` or `decimal_comma`. If you do not need it, do not select it.')
{%- endmacro %}
