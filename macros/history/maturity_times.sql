{#-
    A row matures at the first cutoff at which every feed of its funnel is proved complete through its matures_at. That is
    the greatest proof whose predecessor in the same feed is earlier than matures_at. Rows are sorted in periods of 30 days,
    so that no worker gets them all.
-#}

{% macro get_period_index(timestamp) %}{{ labelclock.bucket(labelclock.epoch_micros(timestamp), 30 * 86400000000) }}{% endmacro %}


{#- Each proof of each watermark group, once for each period from its predecessor's to its own. -#}
{% macro select_proofs(config) -%}
{%- set series, uses = {}, [] -%}
{%- for group in config.watermark_groups -%}
    {%- for feed in group.feeds | unique(attribute='feed_name', case_sensitive=true) -%}
        {%- for kind in (['events'] if feed.watched_through != 'cutoff' else []) + (['loads'] if feed.history == 'latest' else []) -%}
            {%- set entry = series.setdefault(kind ~ ' ' ~ feed.feed_name, {'series_index': series | length, 'kind': kind, 'feed': feed}) -%}
            {%- do uses.append({'watermark_index': group.watermark_index, 'series_index': entry.series_index}) -%}
        {%- endfor -%}
    {%- endfor -%}
{%- endfor -%}
with proofs as (
    select
        series_index,
        proved_at,
        lag(proved_at, 1, {{ labelclock.get_min_time() }}) over (partition by series_index order by proved_at) as previous_proved_at
    from (
        {{ labelclock.no_rows({'series_index': 'int', 'proved_at': 'timestamp'}) }}
        {%- for entry in series.values() %}
        union
        select {{ entry.series_index }}, proved_at
        from ({{ (labelclock.select_watermark_events if entry.kind == 'events' else labelclock.select_feed_loads)(entry.feed, config.load) }})
            as series (proved_at)
        {%- endfor %}
    ) as all_series
),

periods as (
    select
        watermark_index, proved_at, previous_proved_at,
        {{ labelclock.get_period_index('proved_at') }} as period_index,
        {{ labelclock.get_period_index('previous_proved_at') }} as first_period_index
    from proofs
    inner join ({{ labelclock.select_config(uses, {'watermark_index': 'int', 'series_index': 'int'}) }}) as uses
        on proofs.series_index = uses.series_index
)

select watermark_index, period_index, previous_proved_at, proved_at from periods
union all
select watermark_index, first_period_index + number, previous_proved_at, proved_at
from (select * from periods where first_period_index < period_index) as crossing
inner join ({{ labelclock.numbers(25, 3) }}) as numbers on number < period_index - first_period_index
{%- endmacro %}


{#- The `columns` of `rows`, and `matured_at<suffix>` for the step whose columns have that suffix. NULL while it is not mature. -#}
{% macro select_maturity_times(rows, columns, suffix, proofs) -%}
select
    {{ columns | join(', ') }},
    case when matures_at{{ suffix }} <= watermark{{ suffix }} then greatest(point_at, latest_proof) end as matured_at{{ suffix }}
from (
    select
        points.*,
        max(proved_at) over (
            partition by group_index, period_index order by point_at, proved_at nulls first rows unbounded preceding
        ) as latest_proof
    from (
        select
            {{ columns | join(', ') }},
            watermark_index{{ suffix }} as group_index,
            {{ labelclock.get_period_index('matures_at' ~ suffix) }} as period_index,
            matures_at{{ suffix }} as point_at,
            {{ labelclock.null_of('timestamp') }} as proved_at
        from {{ rows }} as steps
        union all
        select {{ 'null, ' * columns | length }}watermark_index, period_index, previous_proved_at, proved_at from {{ proofs }} as proofs
    ) as points
) as swept
where prediction_id is not null
{%- endmacro %}
