{{ config(
    materialized='in_place_view', alias='delayed_feedback_stream',
    enabled=labelclock.is_model_declared('delayed_feedback_stream')
) }}
{%- set load, log, streams = labelclock.last_load(), labelclock.stored('stream_log'), [] %}
{%- set is_built = load.load_id and labelclock.is_built('stream_log') %}
{%- set progress = labelclock.cache_progress(labelclock.stored_relation('stream_log')) if is_built else {} %}
{%- set last_load_id = progress.values() | map(attribute='load_id') | list | max if progress else 0 %}
{%- set asking = labelclock.labels_asking(labelclock.declarations(), 'stream') %}
{%- for name, option in asking.items() if option.key in progress %}
{%- do streams.append({
    'label_name': name, 'cache_key': option.key,
    'stream_id': local_md5(option.key ~ progress[option.key].started_at)[:12],
}) %}
{%- endfor %}

with streams as (
    {{ labelclock.select_records(streams, {'label_name': 'text', 'cache_key': 'text', 'stream_id': 'text'}) }}
)

-- A 0 here is an assumption, so no column is called `label`.
select
    streams.label_name,
    streams.stream_id,
    entries.load_id,
    entries.available_at,
    entries.prediction_id,
    entries.predicted_at,
    entries.stream_target,
    entries.sign,
    entries.is_superseded,
    case
        when entries.sign = 1 and entries.stream_target = 0 then 'assumed_negative'
        when entries.sign = 1 then 'positive'
        when entries.stream_target = 1 then 'retraction'
        else 'withdrawal'
    end as kind,
    {{ labelclock.days_between('entries.predicted_at', 'entries.available_at') }} as age_days,
    case
        when entries.sign = 1 then {{ labelclock.days_between('entries.predicted_at', 'entries.known_at') }}
    end as delay_days
from {{ log }} as entries
inner join streams on entries.cache_key = streams.cache_key
where entries.load_id <= {{ last_load_id }} and entries.available_at <= {{ labelclock.time_literal(load.cutoff) }}
