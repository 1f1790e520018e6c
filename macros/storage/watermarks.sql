{#- A feed's watermark is the time through which its stored rows are known to be complete. `feed` is as define_feed returns it. -#}

{#-
    The times that prove the feed up to date. Not for `watched_through: cutoff`. A time that was in the future when it was
    read proves nothing, even after the clock has passed it. A bare date of that day proves its start, `date_watermark`.
-#}
{% macro select_watermark_events(feed, load) -%}
    {%- set is_active = labelclock.of_source(feed.feed_name, feed.feed_revision, load) -%}
    {%- set checkpoints = labelclock.stored('load_sources') ~ " where source_kind = 'outcomes' and " ~ is_active -%}
    select proved_at
    from (
        {%- if feed.watched_through == 'heartbeat' %}
        select heartbeat_at as proved_at, load_id from {{ labelclock.stored('heartbeats') }} where {{ is_active }}
        {%- else %}
        select observed_at as proved_at, load_id
        from {{ labelclock.stored('outcome_events') }}
        where {{ labelclock.of_source(feed.feed_name, feed.feed_revision, load, 'outcomes') }} and edit_number = 0
        {%- endif %}
    ) as events
    {%- if load.format > 1 %}
    inner join (select load_id, coalesce(read_at, loaded_at) as read_at from {{ checkpoints }}) as checkpoints
        on events.load_id = checkpoints.load_id
    where proved_at <= read_at
    union all
    select date_watermark from {{ checkpoints }} and date_watermark is not null
    {%- endif %}
{%- endmacro %}


{#- The loads that read the feed. A source that is suddenly empty is more likely broken than quiet, so it does not count. -#}
{% macro select_feed_loads(feed, load) -%}
    select loaded_at from {{ labelclock.stored('load_sources') }}
    where source_kind = 'outcomes' and not is_emptied and {{ labelclock.of_source(feed.feed_name, feed.feed_revision, load) }}
{%- endmacro %}


{#- One row, before any hold. `watched_through` is NULL where there is no proof, or no load that could have seen it. -#}
{% macro select_watermark(feed, cutoff, load) -%}
{%- set cutoff = labelclock.time_literal(cutoff) -%}
select
    case when proved_at <= loaded_at then proved_at when proved_at > loaded_at then loaded_at end as watched_through,
    first_loaded_at
from (
    {%- if feed.watched_through == 'cutoff' %}
    select {{ cutoff }} as proved_at
    {%- else %}
    select max(proved_at) as proved_at from ({{ labelclock.select_watermark_events(feed, load) }}) as proofs where proved_at <= {{ cutoff }}
    {%- endif %}
) as proof
cross join (
    select max(loaded_at) as loaded_at, min(loaded_at) as first_loaded_at
    from ({{ labelclock.select_feed_loads(feed, load) }}) as feed_loads
    {%- if feed.history == 'latest' %}
    where loaded_at <= {{ cutoff }}
    {%- endif %}
) as loaded
{%- endmacro %}


{#- {feed name: {through, first_loaded_at}}, before any hold. -#}
{% macro read_watermarks(feeds, cutoff, load) %}
    {% set feeds, watermarks = feeds | unique(attribute='feed_name', case_sensitive=true) | list, {} %}
    {% set query %}
        {%- for feed in feeds %}
        select {{ loop.index0 }} as feed_index, watermark.* from ({{ labelclock.select_watermark(feed, cutoff, load) }}) as watermark
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    {% endset %}
    {% for feed_index, through, first_loaded_at in (labelclock.once(query, run_query, query) if feeds and load.load_id else []) %}
        {% do watermarks.update({feeds[feed_index | int].feed_name: {
            'through': through and labelclock.time_text(through),
            'first_loaded_at': first_loaded_at and labelclock.time_text(first_loaded_at),
        }}) %}
    {% endfor %}
    {% do return(watermarks) %}
{% endmacro %}


{#- Whether a problem affects a label, at any revision. A lost prediction matters only where predictions compete for an outcome. -#}
{% macro affects_label(problem, label) %}
    {% for step in labelclock.funnel(label) if problem.kind not in step.tolerate and problem.prediction_set in [none, step.set_name] %}
        {% set sources = [('predictions', step.set_name)] if step.sharing or step.credit in ['last', 'first'] else [] %}
        {% for feed in step.sources %}{% do sources.append(('outcomes', feed.feed_name)) %}{% endfor %}
        {% if (problem.source_kind, problem.source_name) in sources %}
            {% do return(true) %}
        {% endif %}
    {% endfor %}
    {% do return(false) %}
{% endmacro %}


{#- The open problem that holds the label's watermark furthest back, or none. -#}
{% macro get_watermark_hold(label, load) %}
    {% set holds = [] %}
    {% for problem in load.problems if problem.status == 'open' and problem.held_from and labelclock.affects_label(problem, label) %}
        {% do holds.append(problem) %}
    {% endfor %}
    {% do return((holds | sort(attribute='held_from'))[0] if holds else none) %}
{% endmacro %}


{#- The [from, until] of each range whose outcomes were accepted as lost. A row is unobserved if its time to maturity overlaps one. -#}
{% macro list_lost_ranges(label, load) %}
    {% set ranges = [] %}
    {% for problem in load.problems if problem.accepted_as == 'lost' and labelclock.affects_label(problem, label) %}
        {% do ranges.append([labelclock.get_loss_start(problem), problem.range_end]) %}
    {% endfor %}
    {% do return(ranges) %}
{% endmacro %}


{#- Vanished rows stay stored. So only outcomes that no load has seen can be lost, and those are later than the held watermark. -#}
{% macro get_loss_start(problem) %}
    {% do return(problem.held_from if problem.kind == 'vanished_rows' and problem.held_from else problem.range_start) %}
{% endmacro %}


{#- For a view that can outlive `load`: each label's hold after the last load, if that is a later one. -#}
{% macro select_later_holds(labels, load) -%}
{%- set uses = [] -%}
{%- for label in labels -%}
    {%- for feed in labelclock.funnel_sources(label) | unique(attribute='feed_name', case_sensitive=true) -%}
        {%- do uses.append({'label_name': label.name, 'set_name': label.set_name, 'feed_name': feed.feed_name, 'tolerated': label.tolerate | join(' ')}) -%}
    {%- endfor -%}
{%- endfor -%}
    select label_name, min(held_from) as held_from
    from {{ labelclock.stored('problem_events') }}
    inner join ({{ labelclock.select_config(uses, dict.fromkeys(['label_name', 'set_name', 'feed_name', 'tolerated'], 'text')) }}) as uses
        on source_kind = 'outcomes' and source_name = feed_name and coalesce(prediction_set, set_name) = set_name
    where status = 'open' and position(kind in tolerated) = 0
        and load_id > {{ load.load_id }} and load_id = (select max(loads.load_id) from {{ labelclock.stored('loads') }} as loads)
    group by label_name
{%- endmacro %}
