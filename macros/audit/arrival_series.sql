{#-
    The input of select_drops. A `volume` series counts the matched outcomes of the feed, of one origin or of one type; or
    their distinct keys; or those inside a window. Its exposure is the daily predictions, spread over the days after them by
    the series' own lags. The others are shares.
-#}
{% macro select_series_days(arrivals, joins, exclusions, load) -%}
{%- set join_types = [] -%}
{%- for join in joins %}{% for type in join.types %}{% do join_types.append({'join_index': join.join_index, 'type': type}) %}{% endfor %}{% endfor -%}
with joins as (
    {{ labelclock.select_records(joins, {
        'join_index': 'int', 'feed_name': 'text', 'is_linked': 'boolean', 'has_origins': 'boolean', 'start_day': 'int', 'end_day': 'int',
    }) }}
),

segment_arrivals as (
    select arrivals.*, '' as segment, matched_count as arrival_count from {{ arrivals }} as arrivals
    union all
    select arrivals.*, 'distinct keys', key_count from {{ arrivals }} as arrivals
    union all
    select arrivals.*, 'inside a window', in_window_count
    from {{ arrivals }} as arrivals
    inner join joins on arrivals.join_index = joins.join_index
    where not is_linked
    union all
    select arrivals.*, 'origin ' || origin, matched_count
    from {{ arrivals }} as arrivals
    inner join joins on arrivals.join_index = joins.join_index
    where has_origins and origin is not null
    union all
    select arrivals.*, 'type ' || type, matched_count
    from {{ arrivals }} as arrivals
    inner join (
        select distinct join_index, {{ labelclock.lower_case('type') }} as label_type
        from ({{ labelclock.select_records(join_types, {'join_index': 'int', 'type': 'text'}) }}) as join_types
    ) as join_types on arrivals.join_index = join_types.join_index and type = label_type
),

-- Outcomes from before `watched_since` are absent, so a series starts one mean reporting delay after it.
segments as (
    select ranked.join_index, segment, total_weight, segment_count, start_day + greatest(0, ceil(mean_delay_days)) as start_day, end_day
    from (
        select
            join_index, segment, sum(lag_weight) as total_weight, sum(delay_days) / nullif(sum(matched_count), 0) as mean_delay_days,
            row_number() over (partition by join_index order by sum(matched_count) desc, segment) as size_rank,
            least(50, count(*) over (partition by join_index)) as segment_count
        from segment_arrivals
        group by join_index, segment
        having sum(matched_count) >= 15 and sum(lag_weight) > 0
    ) as ranked
    inner join joins on ranked.join_index = joins.join_index
    where size_rank <= 50
),

lags as (
    select segments.join_index, segments.segment, lag_days, {{ labelclock.ratio('sum(lag_weight)', 'total_weight') }} as lag_share
    from segment_arrivals
    inner join segments on {{ labelclock.equal_on('segment_arrivals', 'segments', ['join_index', 'segment']) }}
    where lag_weight > 0
    group by segments.join_index, segments.segment, lag_days, total_weight
),

traffic as (
    {%- for set_name, set_joins in joins | groupby('set_name', case_sensitive=true) %}
    select join_index, {{ labelclock.get_day_index('cast(predicted_on as ' ~ labelclock.column_type('timestamp') ~ ')') }} as predicted_day, prediction_count
    from (
        select cast(predicted_at as date) as predicted_on, count(*) as prediction_count
        from ({{ labelclock.stored_predictions(set_joins[0], load) }}) as predictions
        where predicted_at >= {{ labelclock.time_literal(set_joins | map(attribute='predicted_from') | min) }}
        group by 1
    ) as days
    cross join (values ({{ set_joins | map(attribute='join_index') | join('), (') }})) as set_joins (join_index)
    {{ 'union all' if not loop.last }}
    {%- endfor %}
),

volume_days as (
    select parts.join_index, parts.segment, day_index, sum(actual_count) as actual_count, sum(exposure) as exposure, segment_count
    from (
        select lags.join_index, segment, predicted_day + lag_days as day_index, 0 as actual_count, lag_share * prediction_count as exposure
        from lags
        inner join traffic on lags.join_index = traffic.join_index
        union all
        select join_index, segment, day_index, arrival_count, 0 from segment_arrivals where arrival_count > 0
    ) as parts
    inner join segments on {{ labelclock.equal_on('parts', 'segments', ['join_index', 'segment']) }}
    where day_index >= start_day and day_index < end_day
    group by parts.join_index, parts.segment, day_index, segment_count
),

all_days as (
    select
        join_index, 'volume' as measure, segment, day_index, actual_count, exposure, 0.5 as max_ratio,
        case when segment = '' then 1 else segment_count end as series_count
    from volume_days
    {%- for measure, numerator, denominator, max_ratio in [
        ('keyed', 'keyed_count', 'live_count', 0.85),
        ('matchable', 'matchable_matched_count', 'matchable_count', 'case when is_linked then 0.85 else 0.6 end'),
        ('matched', 'live_matched_count', 'live_count', 0.2),
        ('live', 'live_count', 'outcome_count', 0.2),
        ('timely', 'known_key_count - early_count', 'known_key_count', 0.2),
    ] %}
    union all
    select joins.join_index, '{{ measure }}', '', day_index, sum({{ numerator }}), sum({{ denominator }}), {{ max_ratio }}, 1
    from {{ arrivals }} as arrivals
    inner join joins on arrivals.join_index = joins.join_index
    group by joins.join_index, is_linked, day_index
    having sum({{ denominator }}) > 0
    {%- endfor %}
),

exclusions as (
    {{ labelclock.select_records(exclusions, {
        'feed_name': 'text', 'segment': 'text', 'covers_shares': 'boolean', 'first_day': 'int', 'last_day': 'int', 'restarts': 'boolean',
    }) }}
),

-- Excluded days are left out. After one that `restarts` it, a series gets a new id, and so a new baseline.
kept_days as (
    select
        all_days.join_index, measure, all_days.segment, day_index, actual_count, exposure, max_ratio, series_count, is_linked,
        count(case when restarts then 1 end) as restart_count
    from all_days
    inner join joins on all_days.join_index = joins.join_index
    left join exclusions
        on joins.feed_name = exclusions.feed_name
            and (exclusions.segment in ('', all_days.segment) or all_days.segment in ('distinct keys', 'inside a window'))
            and (covers_shares or measure = 'volume') and day_index >= first_day and (restarts or day_index <= last_day)
    group by all_days.join_index, measure, all_days.segment, day_index, actual_count, exposure, max_ratio, series_count, is_linked
    having count(case when day_index <= last_day then 1 end) = 0
)

-- A run with a past cutoff is judged on the days before it. A second copy of each series covers the later cutoffs.
select
    dense_rank() over (order by join_index, measure, segment, restart_count, is_past_cutoff) as series_id,
    join_index, measure, segment, restart_count, is_past_cutoff, series_count,
    cast(day_index as int) as day_index,
    {{ labelclock.as_double('actual_count') }} as actual_count,
    {{ labelclock.as_double('exposure') }} as exposure,
    {{ labelclock.as_double('max_ratio') }} as max_ratio,
    measure <> 'volume' as is_share,
    is_linked or measure <> 'volume' as follows_traffic,
    -- With few cohorts, the lags are fitted to single days, so only long windows can be judged.
    case when measure = 'volume' and cohort_count < 8 then 21 else 1 end as min_window_days
from kept_days
inner join (select join_index as traffic_index, count(*) as cohort_count from traffic group by join_index) as cohorts on join_index = traffic_index
inner join (values (false){{ ', (true)' if load.cutoff < load.loaded_at }}) as scopes (is_past_cutoff)
    on is_past_cutoff or day_index < {{ labelclock.to_day_index(load.cutoff) }}{{ " or measure <> 'volume'" if load.cutoff == load.loaded_at }}
{%- endmacro %}
