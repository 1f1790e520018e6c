{#- A bare date is a day in its source's zone. In a calendar of another zone it straddles two days, and could cross a deadline. -#}

{% macro check_dates_are_local(sources, labels) %}
    {% for source in sources if source.kind != 'scores' %}
        {% set key = 'predicted_at' if source.kind == 'predictions' else 'occurred_at' %}
        {% set abroad = [] %}
        {% for label in labels.values() if label.calendar and label.calendar.timezone != source.timezone %}
            {% set names = [label.set_name] if source.kind == 'predictions' else labelclock.funnel_sources(label) | map(attribute='feed_name') %}
            {% if source.name in names %}{% do abroad.append(label) %}{% endif %}
        {% endfor %}
        {% if abroad and labelclock.has_bare_dates(source, source.fields[key]) %}
            {% set zone = abroad[0].calendar.timezone %}
            {% do labelclock.refuse(source.title ~ ' has dates without a time in `' ~ key ~ '`, and reads them in ' ~ source.timezone
                ~ '. The label `' ~ abroad[0].name ~ '` counts days in ' ~ zone ~ ', where each would fall on two days. Write `timezone: '
                ~ zone ~ '` on it, or give it times of day.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro has_bare_dates(source, field) %}
    {% set query %}
        select 1 as found from ({{ labelclock.raw_rows(source) }}) as raw
        where length({{ labelclock.read_text(field.column, field.kind) }}) = 10 and {{ labelclock.read_time(field.column, field.kind) }} is not null
        limit 1
    {% endset %}
    {% do return(field.kind == 'date' or (field.kind == 'text' and labelclock.fetch(query) != [])) %}
{% endmacro %}
