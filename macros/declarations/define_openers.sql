{#-
    The events that can open a label's window and are also among its outcomes, as [{step, source}]. `step` is the index of
    the funnel step that the event satisfied, from 1, or 0 for the touch of the first step.
-#}
{% macro define_openers(label) %}
    {% set steps, candidates, openers = labelclock.funnel(label), [], [] %}
    {% for source in labelclock.sources_of(steps[0], ['touch']) %}
        {% do candidates.append({'step': 0, 'source': source}) %}
    {% endfor %}
    {% for index in range(1, steps | length) %}
        {% set earlier = steps[index - 1] %}
        {% for source in labelclock.sources_of(earlier, ['outcome']) | selectattr('positive') | list
            + labelclock.sources_of(earlier, ['composite']) %}
            {% do candidates.append({'step': index, 'source': source}) %}
        {% endfor %}
    {% endfor %}

    {% for candidate in candidates %}
        {% for source in labelclock.sources_of(label, ['outcome']) if source.feed_name == candidate.source.feed_name %}
            {% set types = (source.positive + source.negative) | map('lower') | list %}
            {% if not candidate.source.positive or candidate.source.positive | map('lower') | select('in', types) | list %}
                {% do openers.append(candidate) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(openers) %}
{% endmacro %}
