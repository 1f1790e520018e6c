{#-
    Left to guess, DuckDB drops rows without a word: all above the first row with a cell too many, or those that start
    with #. With `null_padding` or `parallel = false`, it drops all after an unclosed quote. So it guesses only the
    delimiter, and reads the rows strictly.
-#}
{% macro open_csv(path, skip, delimiter, encoding) %}
    {% set file = labelclock.text_literal(path) ~ ', encoding = ' ~ labelclock.text_literal(encoding) ~ ", comment = ''" %}
    {% set header = labelclock.csv_header(path, file, skip, delimiter) %}
    {% set columns, cells = [], [] %}
    {% for name in header.cells | map('trim') %}
        {% do cells.append('cell_' ~ loop.index) %}
        {% if name %}{% do columns.append({'name': name, 'sql': cells[-1], 'is_text': true}) %}{% endif %}
    {% endfor %}

    {#- DuckDB overlooks a cell too many if it reads as NULL, so no real cell may. -#}
    {% set reader = 'read_csv(' ~ file ~ ', ' ~ header.dialect ~ ', nullstr = chr(1), ' ~ labelclock.text_cells(cells | length) %}
    {#- Columns are taken by place, so a view must notice a file that was replaced by one in another order. -#}
    {% set rows -%}
        {{ reader }}, header = true, strict_mode = true)
where trim(concat({{ cells | join(', ') }}), {{ labelclock.blanks() }}) <> ''
    and case
        when (select [{{ cells | join(', ') }}] from {{ reader }}, header = false) limit 1) = [{{ labelclock.text_list(header.cells) }}] then true
        else error({{ labelclock.text_literal('labelclock: the header of ' ~ path ~ ' has changed. Build the model that reads it again.') }})
    end
    {%- endset %}
    {% do return({'rows': rows, 'columns': columns}) %}
{% endmacro %}


{#- The first line after `skip` that is not blank. Gives its `cells`, and the `dialect` that starts to read there. -#}
{% macro csv_header(path, file, skip, delimiter) %}
    {% set lines = [] %}
    {% for row in run_query("select coalesce(cell_1, '') from read_csv(" ~ file ~ ', skip = ' ~ skip
        ~ ", header = false, delim = '', quote = '', escape = '', strict_mode = false, " ~ labelclock.text_cells(1) ~ ') limit 100') %}
        {% if modules.re.search('[^\\s,;|"]', row[0]) %}{% do lines.append({'number': skip + loop.index, 'text': row[0]}) %}{% endif %}
    {% endfor %}
    {% if not lines %}
        {% do labelclock.refuse(path ~ ' is empty' ~ (' after line ' ~ skip if skip) ~ '. It needs at least a line of column names.') %}
    {% endif %}

    {% set start = 'skip = ' ~ (lines[0].number - 1) %}
    {% set loosely = ', strict_mode = false, ignore_errors = true' %}
    {% set mark = delimiter or labelclock.fetch('select delimiter as mark from sniff_csv(' ~ file ~ ', ' ~ start ~ loosely
        ~ ", quote = '', escape = '', all_varchar = true, sample_size = 1)")[0].mark %}
    {% set dialect = start ~ ", quote = '\"', escape = '\"', delim = " ~ labelclock.text_literal(mark) %}

    {% set rows = [] %}
    {#- Room for the header's cells and some more. Padding fills the rest with NULL. -#}
    {% for row in run_query('select * from read_csv(' ~ file ~ ', ' ~ dialect ~ loosely ~ ', header = false, nullstr = chr(1), '
        ~ 'null_padding = true, parallel = false, ' ~ labelclock.text_cells(lines[0].text.count(mark) + 20) ~ ') limit 10') %}
        {% do rows.append(row | reject('none') | list) %}
    {% endfor %}
    {% do labelclock.check_header(path, rows or [[]], lines[:6], delimiter) %}
    {% do return({'cells': rows[0], 'dialect': dialect}) %}
{% endmacro %}


{% macro text_cells(count) -%}
    auto_detect = false, hive_partitioning = false, columns = {
        {%- for place in range(count) %}'cell_{{ loop.index }}': 'varchar'{{ ', ' if not loop.last }}{% endfor -%}
    }
{%- endmacro %}


{#- A title or a row of data would otherwise pass for the header. -#}
{% macro check_header(path, rows, lines, delimiter) %}
    {% set names, faults = rows[0] | map('trim') | list, [] %}
    {% set skip_it = 'set `skip` to the number of lines above the header, such as skip=2 for a header on line 3' %}
    {% set has_more = rows | map('length') | max > 1 or (not delimiter and modules.re.search('[,;|\\t]', lines | map(attribute='text') | join)) %}
    {% if names | select | list | length < 2 and has_more %}
        {% do faults.append('reads as one cell. If it is a title, ' ~ skip_it ~ ". If not, name the delimiter, such as delimiter=';'") %}
    {% endif %}
    {% for name in names if name %}
        {% if modules.re.match('\\d{1,4}([-/.])\\d{1,2}\\1\\d{1,4}(?!\\d)', name) %}
            {% do faults.append('holds the date ' ~ name ~ '. Add a line of column names, or ' ~ skip_it) %}
        {% elif (names | map('lower') | list).count(name | lower) > 1 %}
            {% do faults.append('has `' ~ name ~ '` twice. Give each column a name of its own') %}
        {% endif %}
    {% endfor %}
    {#- pandas and R leave the first column, their row numbers, without a name. -#}
    {% for row in rows[1:] %}
        {% for cell in row | map('trim') %}
            {% if cell and not loop.first and not names[loop.index0] %}
                {% do faults.append('has no name for the value `' ~ cell ~ '` in column ' ~ loop.index ~ '. If it is a title, ' ~ skip_it
                    ~ '. If not, name each column, and put quotes around values that hold the delimiter') %}
            {% endif %}
        {% endfor %}
    {% endfor %}

    {% if faults %}
        {% set shown %}{% for line in lines %}{{ '\n  line ' ~ line.number ~ ': ' ~ line.text[:120] }}{% endfor %}{% endset %}
        {% do labelclock.refuse('line ' ~ lines[0].number ~ ' of ' ~ path ~ ' should be its header, but ' ~ faults[0] ~ '.' ~ shown) %}
    {% endif %}
{% endmacro %}
