{{ config(alias='feed_status') }}
{%- set run_context, uses = labelclock.get_run_context(), [] %}
{%- set watches = labelclock.list_feed_watermarks(run_context) %}
{%- set mature_before = labelclock.get_mature_before(labelclock.bind_to_run(run_context)) %}
{%- for label in run_context.labels %}
{%- for name in labelclock.funnel_sources(label) | map(attribute='feed_name') | unique(case_sensitive=true) %}
{%- do uses.append({'label_name': label.name, 'feed_name': name}) %}
{%- endfor %}
{%- endfor %}

with feeds as (
    {{ labelclock.select_records(watches, {
        'feed_name': 'text', 'cutoff': 'timestamp', 'watched_through': 'timestamp', 'is_behind': 'boolean',
    }) }}
),

uses as (
    {{ labelclock.select_records(uses, {'label_name': 'text', 'feed_name': 'text'}) }}
),

-- These rows would be mature if the feed were up to date.
waiting as (
    select
        feeds.feed_name,
        count(distinct labels.label_name) as labels_waiting,
        count(*) as rows_waiting
    from {{ labelclock.stored('labels') }} as labels
    inner join uses on labels.label_name = uses.label_name
    inner join feeds on uses.feed_name = feeds.feed_name
    where
        not labels.is_mature and labels.matures_at <= labels.cutoff and labels.status not in ('ineligible', 'withheld')
        and labels.predicted_at >= {{ labelclock.time_literal(mature_before) }}
        and coalesce(labels.matures_at > feeds.watched_through, true)
    group by feeds.feed_name
)

select
    feeds.feed_name,
    feeds.cutoff,
    feeds.watched_through,
    {{ labelclock.days_between('feeds.watched_through', 'feeds.cutoff') }} as days_behind,
    coalesce(waiting.labels_waiting, 0) as labels_waiting,
    coalesce(waiting.rows_waiting, 0) as rows_waiting,
    -- A constant spares the guard its pass over the labels.
    {{ 'waiting.feed_name is not null and feeds.is_behind' if watches | selectattr('is_behind') | list else 'false' }}
        as is_stalled
from feeds
left join waiting on feeds.feed_name = waiting.feed_name
