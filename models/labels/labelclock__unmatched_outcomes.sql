{{ config(materialized=labelclock.view_of_labels(), alias='unmatched_outcomes') }}
{%- set run_context, query = labelclock.get_run_context(), labelclock.create_query() %}
{%- set labels = labelclock.bind_to_run(run_context) %}

{% if labels %}
{%- set evaluation = labelclock.create_config(labels, run_context.load) %}
{%- set relations = labelclock.add_status_steps(query, evaluation) %}
{%- set live = labelclock.add_live_outcomes(query, evaluation) %}
{%- set windows = labelclock.add_step(query, 'all_windows', labelclock.select_window_ranges(relations.statuses)) %}
{%- set unattributed = labelclock.add_step(
    query, 'unattributed', labelclock.select_unattributed(live.outcomes, windows, relations, evaluation), is_shared=true
) %}
with {{ labelclock.render_steps(query) }},

feeds as (
    select distinct
        evaluation_index,
        feed_index,
        feed_name,
        attribution
    from {{ live.source_config }}
),

outcomes as (
    select
        unattributed.*,
        {{ labelclock.columns_of('versions', ['type', 'state', 'occurred_at', 'known_at']) }},
        case when feeds.attribution = 'linked' then versions.prediction_id else versions.entity end as match_key
    from {{ unattributed }} as unattributed
    inner join feeds on {{ labelclock.equal_on('unattributed', 'feeds', ['evaluation_index', 'feed_name']) }}
    inner join ({{ labelclock.select_outcome_versions(live.sources.feeds, run_context.load) }}) as versions
        on
            feeds.feed_index = versions.feed_index
            and {{ labelclock.equal_on('unattributed', 'versions', ['outcome_id', 'version_number']) }}
),

known_keys as (
    select
        windows.evaluation_index,
        windows.match_key,
        min(windows.range_start) as first_start,
        max(windows.window_end) as last_end
    from {{ windows }} as windows
    where windows.match_key in (select outcomes.match_key from outcomes)
    group by windows.evaluation_index, windows.match_key
)

select
    label_config.label_name,
    {{ labelclock.columns_of('outcomes', [
        'feed_name', 'outcome_id', 'match_key', 'type', 'state', 'occurred_at', 'known_at',
    ]) }},
    case
        when outcomes.match_key is null then 'no_key'
        when known_keys.match_key is null then 'unknown_key'
        when outcomes.is_late then 'known_too_late'
        when known_keys.first_start is null then 'no_window'
        when outcomes.occurred_at <= known_keys.first_start then 'before_every_window'
        when outcomes.occurred_at >= known_keys.last_end then 'after_every_window'
        else 'between_windows'
    end as reason
from outcomes
inner join label_config on outcomes.evaluation_index = label_config.evaluation_index
left join known_keys on {{ labelclock.equal_on('outcomes', 'known_keys', ['evaluation_index', 'match_key']) }}
where label_config.step_index = 1
{% else %}
{{ labelclock.no_rows({
    'label_name': 'text', 'feed_name': 'text', 'outcome_id': 'text', 'match_key': 'text', 'type': 'text',
    'state': 'text', 'occurred_at': 'timestamp', 'known_at': 'timestamp', 'reason': 'text',
}) }}
{% endif %}
