{#- Whether a key is in a stable holdout. Hex digits sort as their number does, so no engine needs to convert them. -#}

{% macro in_holdout(key, share=none, salt='') -%}
    {%- if share is not number or share is boolean or not (share >= 0 and share <= 1) -%}
        {%- do labelclock.refuse('in_holdout cannot read `share=' ~ share ~ '`. Write a share from 0 to 1, such as 0.01 for 1%.') -%}
    {%- endif -%}
    {%- set digest = 'md5(' ~ labelclock.text_literal(salt ~ ':') ~ ' || ' ~ labelclock.read_trimmed('(' ~ key ~ ')') ~ ')' -%}
    coalesce({{ labelclock.as_text('substr(' ~ digest ~ ', 1, 8)') }} <= '{{ labelclock.to_hex((share * 2 ** 32) | int - 1, 8) if share * 2 ** 32 >= 1 else '' }}', false)
{%- endmacro %}
