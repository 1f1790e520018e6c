{#- Each reader takes a column and its kind (see value_kind), and gives NULL for what it cannot read. -#}

{% macro read_text(column, kind) -%}
    {%- if kind == 'text' -%}
        nullif(trim(both {{ labelclock.blanks() }} from {{ labelclock.as_text(column) }}), '')
    {%- elif kind == 'instant' -%}
        {{ labelclock.as_text(labelclock.instant_to_utc(column)) }}
    {%- else -%}
        {{ labelclock.as_text(column) }}
    {%- endif -%}
{%- endmacro %}


{% macro blanks() %}(' ' || chr(9) || chr(10) || chr(13) || chr(160)){% endmacro %}


{#- Most text needs no trimming, and seeing that is five times as fast. -#}
{% macro read_trimmed(column) -%}
    {%- set text = labelclock.as_text(column) -%}
    case when ascii({{ text }}) between 33 and 159 and ascii(right({{ text }}, 1)) between 33 and 159 then {{ text }}
        else {{ labelclock.read_text(column, 'text') }} end
{%- endmacro %}


{% macro is_given(column, kind) -%}
    {{ labelclock.read_trimmed(column) if kind == 'text' else column }} is not null
{%- endmacro %}


{#- A float that is too large to hold every whole number may be a rounded id, so it cannot be read. -#}
{% macro read_key(column, kind) -%}
    {%- if kind in ['double', 'float', 'decimal'] -%}
        {%- set limit = {'double': 2 ** 53, 'float': 2 ** 24, 'decimal': '1e38'}[kind] -%}
        {%- set text = labelclock.as_text(column) -%}
        case
            when abs(cast({{ column }} as {{ labelclock.column_type('double') }})) >= {{ limit }} then null
            when {{ column }} = floor({{ column }}) then {{ labelclock.as_text('cast(' ~ column ~ ' as decimal(38, 0))') }}
            else {{ "trim(trailing '0' from " ~ text ~ ")" if kind == 'decimal' else text }}
        end
    {%- else -%}
        {{ labelclock.read_trimmed(column) if kind == 'text' else labelclock.read_text(column, kind) }}
    {%- endif -%}
{%- endmacro %}


{#- Whole numbers are equal exactly when their text is, and are cheaper to compare. -#}
{% macro comparable_key(column, kind) %}{{ column if kind == 'integer' else labelclock.read_key(column, kind) }}{% endmacro %}


{#- Escapes the separator, so that parts never run together. A NULL part makes the whole NULL. -#}
{% macro join_keys(parts) -%}
    {%- for part in parts -%}
        {%- if parts | length == 1 %}{{ part }}{% else %}replace(replace({{ part }}, '~', '~~'), '|', '~|'){% endif -%}
        {{ " || '|' || " if not loop.last }}
    {%- else -%}
        {{ labelclock.null_of('text') }}
    {%- endfor -%}
{%- endmacro %}


{% macro read_word(column, kind) %}{{ labelclock.lower_case(labelclock.read_key(column, kind)) }}{% endmacro %}


{% macro list_spellings(word) %}
    {% do return({'true': ['true', 't', 'yes', 'y', '1'], 'false': ['false', 'f', 'no', 'n', '0']}.get(word, [word])) %}
{% endmacro %}


{% macro spellings(word) %}{{ labelclock.text_list(labelclock.list_spellings(word)) }}{% endmacro %}


{% macro read_flag(column, kind) -%}
    {%- if kind == 'boolean' -%}
        {{ column }}
    {%- else -%}
        case
            when {{ labelclock.read_word(column, kind) }} in ({{ labelclock.spellings('true') }}) then true
            when {{ labelclock.read_word(column, kind) }} in ({{ labelclock.spellings('false') }}) then false
        end
    {%- endif -%}
{%- endmacro %}


{#- `type` is double or amount. NaN is above every limit on all engines. Floats become amounts by their shortest text. -#}
{% macro read_number(column, kind, type) -%}
    {%- set limit = '9e21' if type == 'amount' else '1e300' -%}
    {%- set double, target = labelclock.column_type('double'), labelclock.column_type(type) -%}
    {%- set text = labelclock.read_text(column, kind) -%}
    {%- if kind in ['integer', 'decimal', 'double', 'float'] -%}
        case when abs(cast({{ column }} as {{ double }})) < {{ limit }}
            then cast({{ text if type == 'amount' and kind in ['double', 'float'] else column }} as {{ target }}) end
    {%- else -%}
        case when {{ labelclock.matches(text, '^[+-]?([0-9]{1,40}([.][0-9]{0,60})?|[.][0-9]{1,60})([eE][+-]?[0-9]{1,2})?$') }}
            then case when abs(cast({{ text }} as {{ double }})) < {{ limit }} then cast({{ text }} as {{ target }}) end end
    {%- endif -%}
{%- endmacro %}


{#- Rounding can put a probability just outside [0, 1]. -#}
{% macro is_probability(number) %}({{ number }} between -0.001 and 1.001){% endmacro %}


{% macro read_probability(number) -%}
    case when {{ labelclock.is_probability(number) }} then least(1, greatest(0, {{ number }})) end
{%- endmacro %}
