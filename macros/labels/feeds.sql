{#- Each feed that a label uses. It `is_behind` if its watermark is older than its `stalled_after`. -#}
{% macro list_feed_watermarks(run_context) %}
    {% set load, sources, feeds = run_context.load, [], [] %}
    {% for label in run_context.labels %}{% do sources.extend(label.sources) %}{% endfor %}
    {% for name, watermark in labelclock.read_watermarks(sources, load.cutoff, load).items() %}
        {% set holds = load.problems | selectattr('status', 'eq', 'open') | selectattr('source_kind', 'eq', 'outcomes')
            | selectattr('source_name', 'eq', name) | map(attribute='held_from') | select | list %}
        {% set timeout_seconds = labelclock.duration_bounds(run_context.declared.feeds[name].stalled_after).longest %}
        {% do feeds.append({
            'feed_name': name, 'cutoff': load.cutoff, 'watched_through': watermark.through and ([watermark.through] + holds) | min,
            'is_behind': (watermark.through or '') < labelclock.shift_time(load.cutoff, -timeout_seconds),
        }) %}
    {% endfor %}
    {% do return(feeds) %}
{% endmacro %}
