{#- Text operations whose built-in forms differ between dbt 1 and dbt v2. Each returns what Python does, since hashes depend on it. -#}

{#- json.dumps(value, sort_keys=True). dbt v2 leaves non-ASCII characters unescaped, and formats small floats differently. -#}
{% macro to_json(value) %}
    {% set json = namespace(text=tojson(value, sort_keys=true)) %}
    {% for character in modules.re.findall('[^ -~]', json.text) | unique(case_sensitive=true) %}
        {% set json.text = json.text.replace(character, labelclock.escape_character(character)) %}
    {% endfor %}
    {% if not modules.re.search('0[.]0000|[0-9]e-[0-9]', json.text) %}
        {% do return(json.text) %}
    {% endif %}

    {% set tokens = [] %}
    {% for token in modules.re.findall('"(?:[^"\\\\]|\\\\.)*"|[0-9][0-9.e+-]*|[^"0-9]+', json.text) %}
        {% set small = modules.re.match('0[.](0{4,})([1-9])([0-9]*)$', token) %}
        {% if small %}
            {% do tokens.append(small.group(2) ~ ('.' if small.group(3) else '') ~ small.group(3) ~ 'e-' ~ '%02d' % (small.group(1) | length + 1)) %}
        {% else %}
            {% do tokens.append(token.replace('e-', 'e-0') if modules.re.match('[0-9.]+e-[0-9]$', token) else token) %}
        {% endif %}
    {% endfor %}
    {% do return(tokens | join) %}
{% endmacro %}


{#- As to_json, with the top-level keys of `record` in insertion order. dbt v2's tojson always sorts them. -#}
{% macro to_ordered_json(record) %}
    {% set members = [] %}
    {% for key, value in record.items() %}{% do members.append(labelclock.to_json({key: value})[1:-1]) %}{% endfor %}
    {% do return('{' ~ members | join(', ') ~ '}') %}
{% endmacro %}


{#- The JSON escape of one character. Jinja has no ord(), so the code point is decoded from the UTF-8 bytes of urlencode. -#}
{% macro escape_character(character) %}
    {% set bytes = (character | urlencode).split('%')[1:] %}
    {% set code = namespace(point=bytes[0] | int(base=16) % [128, 32, 16, 8][bytes | length - 1]) %}
    {% for byte in bytes[1:] %}{% set code.point = code.point * 64 + byte | int(base=16) % 64 %}{% endfor %}
    {% set escapes = [] %}
    {% for unit in ([code.point] if code.point < 65536 else [55232 + code.point // 1024, 56320 + code.point % 1024]) %}
        {% do escapes.append('\\u' ~ labelclock.to_hex(unit, 4)) %}
    {% endfor %}
    {% do return(escapes | join) %}
{% endmacro %}


{% macro to_hex(number, width) %}
    {% set digits = [] %}
    {% for power in range(width) | reverse %}{% do digits.append('0123456789abcdef'[number // (16 ** power) % 16]) %}{% endfor %}
    {% do return(digits | join) %}
{% endmacro %}


{#- The length of `text` in UTF-8. -#}
{% macro count_bytes(text) %}{% do return(modules.re.sub('%..', '.', text | urlencode) | length) %}{% endmacro %}


{#- A stable, case-insensitive sort. dbt v2's `sort` folds only ASCII letters. -#}
{% macro sort_texts(texts) %}
    {% set entries = [] %}
    {% for text in texts %}{% do entries.append([text | lower, loop.index, text]) %}{% endfor %}
    {% do return(entries | sort(case_sensitive=true) | map('last') | list) %}
{% endmacro %}


{#- Python's \w, for use inside a character class. dbt v2's \w includes combining marks, and excludes numerals such as U+00B2. -#}
{% macro word_characters() %}{% do return('\\w' if modules.re.match('\\w', '\u00b2') else '\\p{L}\\p{N}_') %}{% endmacro %}
