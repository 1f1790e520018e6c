{#- For read_file: a file's `rows`, as SQL for a from clause, and its `columns`, each {name, sql, is_text}. -#}

{% macro open_file(path, skip, delimiter, encoding, optional_columns) %}
    {% set files = labelclock.list_files(path) %}
    {% if not files %}
        {% do return(labelclock.open_parquet(labelclock.get_directory_globs(path), optional_columns)) %}
    {% elif modules.re.search('(?i)[.](parquet|parq|pq)$', path) %}
        {% do return(labelclock.open_parquet([path], optional_columns)) %}
    {% elif modules.re.search('(?i)[.](xls[xmb]?|ods|numbers)$', path) %}
        {% do labelclock.refuse('read_file reads CSV, JSON Lines and Parquet. Save ' ~ path ~ ' as CSV in UTF-8.') %}
    {% elif files | length > 1 %}
        {% do labelclock.refuse(path ~ ' matches several files, whose columns may differ. Call read_file for each, '
            ~ 'and combine them with `union all by name`. For Parquet files, end the pattern in .parquet.') %}
    {% elif optional_columns %}
        {% do labelclock.refuse('`optional_columns` applies only to Parquet files. Remove it for ' ~ path ~ '.') %}
    {% elif not modules.re.search('(?i)[.](nd)?jsonl?([.](gz|zst))?$', path) %}
        {% do return(labelclock.open_csv(path, skip, delimiter, encoding)) %}
    {% elif skip or delimiter or encoding | lower != 'utf-8' %}
        {% do labelclock.refuse('`skip`, `delimiter` and `encoding` apply only to CSV. Remove them for ' ~ path
            ~ ', and save it as JSON Lines in UTF-8.') %}
    {% endif %}
    {% do return(labelclock.open_json_lines(path)) %}
{% endmacro %}


{% macro list_files(pattern) %}
    {% set rows = labelclock.fetch('select file from glob(' ~ labelclock.text_literal(pattern) ~ ')') %}
    {% do return(rows | map(attribute='file') | list) %}
{% endmacro %}


{#- One recursive glob for each Parquet extension in the directory, so that a view also reads files that come later. -#}
{% macro get_directory_globs(path) %}
    {% set directory = modules.re.sub('/+$', '', path) %}
    {% set files, globs = labelclock.list_files(directory ~ '/**'), [] %}
    {% for file in files %}
        {% set extension = modules.re.search('(?i)[.](parquet|parq|pq)$', file) %}
        {% set marker = modules.re.search('/(_delta_log|_temporary)/', file) %}
        {% if marker %}
            {% do labelclock.refuse(path ~ ' contains ' ~ marker.group(1) ~ ', so its files can hold deleted or '
                ~ 'uncommitted rows. Read a Delta table with delta_scan, and let a running job finish.') %}
        {% elif extension %}
            {% do globs.append(directory ~ '/**/*' ~ extension.group(0)) %}
        {% endif %}
    {% endfor %}
    {% if not files %}
        {% do labelclock.refuse('there is no file ' ~ path ~ '. A relative path starts from the directory in which '
            ~ 'you run dbt.') %}
    {% elif not globs %}
        {% do labelclock.refuse('the directory ' ~ path ~ ' has no .parquet, .parq or .pq file. '
            ~ 'Name one CSV or JSON Lines file, such as ' ~ files[0] ~ '.') %}
    {% endif %}
    {% do return(globs | unique(case_sensitive=true) | list) %}
{% endmacro %}
