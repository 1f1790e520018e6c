{#-
    The daily counts from which the arrival audit builds its series. A `join` is one feed, one prediction set and the key that matches them.
    A day_index counts UTC days.
-#}

{% macro get_day_index(time) %}{{ labelclock.bucket(labelclock.epoch_micros(time), 86400000000) }}{% endmacro %}


{#- A join's outcomes by type, origin and day of arrival. `lag_weight` of them arrived `lag_days` after their prediction. -#}
{% macro select_arrivals(join, load) -%}
{%- set predictions = labelclock.stored_predictions(dict(join, cutoff=load.loaded_at), load, 'predicted_at >= ' ~ labelclock.time_literal(join.predicted_from)) -%}
{%- set occurred_day = labelclock.get_day_index('occurred_at') -%}
with outcomes as (
    select
        event_id, {{ join.match_key }} as match_key, type, origin, occurred_at, state <> 'retracted' as is_live,
        {{ 'first_observed_at' if 'observed_at' in join.feed.fields else 'occurred_at' }} as arrived_at
    from ({{ labelclock.select_current_outcomes(join.feed, load, 'occurred_at >= ' ~ labelclock.time_literal(join.occurred_from)) }}) as outcomes
),

{% if join.is_linked -%}
first_predictions as (
    select prediction_id as predicted_key, predicted_at as first_predicted_at
    from ({{ predictions }}) as predictions
),
{%- else -%}
-- A sample of the entities is split into periods as long as a window, so a window's prediction is in one of two periods.
{%- set is_sampled = 'mod(' ~ labelclock.row_hash(['entity']) ~ ', ' ~ (1 + join.feed.stored_count // 50000) ~ ') = 0' %}
prediction_periods as (
    select
        entity,
        case when {{ is_sampled }} then {{ labelclock.divide_whole(labelclock.get_day_index('predicted_at'), join.horizon_days) }} end as period_index,
        min(predicted_at) as earliest_at,
        max(predicted_at) as latest_at
    from ({{ predictions }}) as predictions
    where entity in (select match_key from outcomes)
    group by 1, 2
),

first_predictions as (
    select entity as predicted_key, min(earliest_at) as first_predicted_at from prediction_periods group by entity
),
{%- endif %}

matches as (
    select
        outcomes.*,
        first_predicted_at,
        {%- if join.is_linked %}
        false as is_in_window,
        {%- else %}
        coalesce(
            {{ labelclock.get_day_index('this_period.earliest_at') }} <= {{ occurred_day }}
            or {{ labelclock.get_day_index('last_period.latest_at') }} >= {{ occurred_day }} - {{ join.horizon_days }}, false
        ) as is_in_window,
        {%- endif %}
        {{ labelclock.get_day_index('arrived_at') }} as day_index,
        {{ 'first_predicted_at is not null' if join.is_linked else 'coalesce(first_predicted_at <= arrived_at, false)' }} as is_matched,
        -- A later outcome may belong to a prediction that has not arrived yet.
        occurred_at <= {{ labelclock.time_literal(join.newest_predicted_at) }} as is_matchable
    from outcomes
    left join first_predictions on match_key = predicted_key
    {%- for alias, offset in ([] if join.is_linked else [('this_period', 0), ('last_period', 1)]) %}
    left join prediction_periods as {{ alias }}
        on match_key = {{ alias }}.entity
            and {{ labelclock.divide_whole(occurred_day, join.horizon_days) }} - {{ offset }} = {{ alias }}.period_index
    {%- endfor %}
)

select
    {{ join.join_index }} as join_index, type, origin, day_index,
    {%- if join.is_linked %}
    least(greatest(day_index - {{ labelclock.get_day_index('first_predicted_at') }}, -730), 730) as lag_days,
    count(first_predicted_at) as lag_weight,
    {%- else %}
    0 as lag_days,
    0 as lag_weight,
    {%- endif %}
    count(case when is_matched then 1 end) as matched_count,
    count(case when is_matched and is_in_window then 1 end) as in_window_count,
    count(distinct case when is_matched then match_key end) as key_count,
    count(*) as outcome_count,
    count(case when is_live then 1 end) as live_count,
    count(case when is_live then match_key end) as keyed_count,
    count(case when is_live then first_predicted_at end) as known_key_count,
    count(case when is_live and is_matched then 1 end) as live_matched_count,
    count(case when is_live and is_matchable then 1 end) as matchable_count,
    count(case when is_live and is_matchable and is_matched then 1 end) as matchable_matched_count,
    count(case when is_live and occurred_at < {{ labelclock.add_seconds('first_predicted_at', join.gap_seconds) }} then 1 end) as early_count,
    sum(case when is_matched then {{ labelclock.days_between('occurred_at', 'arrived_at') }} else 0 end) as delay_days
from matches
group by 2, 3, 4{{ ', 5' if join.is_linked }}
{%- if not join.is_linked %}

union all
select {{ join.join_index }}, type, origin, day_index, lag_days, cast(sum(stride) as bigint), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
from ({{ labelclock.select_sampled_lags(join, predictions) }}) as lags
group by type, origin, day_index, lag_days
{%- endif %}
{%- endmacro %}


{#-
    An entity's outcome names no prediction. So about 1,000 from the last eight weeks of each type and origin are paired with
    the days on which their entity was predicted.
-#}
{% macro select_sampled_lags(join, predictions) -%}
with sampled as (
    select *
    from (
        select
            recent.*,
            {{ labelclock.get_day_index('occurred_at') }} as occurred_day,
            1 + {{ labelclock.divide_whole('count(*) over (partition by type, origin)', 1000) }} as stride
        from matches as recent
        inner join (
            select type as last_type, origin as last_origin, max(day_index) as last_day from matches where is_matched group by type, origin
        ) as last_days on type = last_type and coalesce(origin, '') = coalesce(last_origin, '')
        where is_matched and day_index > last_day - 56
    ) as counted
    where mod({{ labelclock.row_hash(['event_id']) }}, stride) = 0
),

prediction_days as (
    select distinct entity, {{ labelclock.get_day_index('predicted_at') }} as predicted_day
    from ({{ predictions }}) as predictions
    where entity in (select match_key from sampled)
        and predicted_at >= (select {{ labelclock.add_seconds('min(occurred_at)', -86400 * (join.horizon_days + 1)) }} from sampled)
)

select type, origin, day_index, stride, least(greatest(day_index - max(predicted_day), 0), 730) as lag_days
from sampled
inner join prediction_days on match_key = entity and predicted_day between occurred_day - {{ join.horizon_days }} and occurred_day
group by event_id, type, origin, day_index, stride{{ ', predicted_day' if join.credits_every }}
{%- endmacro %}
