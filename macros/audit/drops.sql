{#-
    Finds the date ranges in which a daily count fell far below its forecast. docs/audit.md states the method.

    `series_days` has one row for each series and day that has data:
        series_id, day_index
        actual_count      outcomes that arrived on that day
        exposure          the quantity to which actual_count is proportional
        is_share          true if actual_count is a part of exposure (binomial), false for a count (negative binomial)
        follows_traffic   whether more exposure raises the forecast; less exposure always lowers it
        max_ratio         a drop has less than this ratio of actual to expected
        min_window_days   the shortest range that is tested
        series_count      sibling series that are tested, for the multiple-testing correction
    `open_ranges` has the series_id, first_day and last_day of the drops that are open. They need no new significance.

    Returns series_id, first_day, last_day, expected_count and actual_count. Ranges of one series can overlap.
-#}
{% macro select_drops(series_days, open_ranges) -%}
{%- set window_lengths = [1, 3, 7, 21, 63, 189] -%}
{%- set by_day = 'partition by series_id order by day_index range between' -%}
{%- set baselines = {
    'short': by_day ~ ' 28 preceding and 1 preceding', 'long': by_day ~ ' 364 preceding and 1 preceding',
} -%}
{%- set last_week = by_day ~ ' 7 preceding and 1 preceding' -%}
{%- set past = by_day ~ ' unbounded preceding and 1 preceding' -%}
{%- set past_weekday = past | replace('by series_id', 'by series_id, mod(day_index, 7)') -%}
-- Every estimate uses earlier days only, so later data cannot explain a drop away.
with weekday_factors as (
    select
        series_days.*,
        case when is_share then 1 else coalesce(
            (sum(actual_count) over ({{ past_weekday }}) + 5) / (
                sum(exposure) over ({{ past_weekday }}) * sum(actual_count) over ({{ past }})
                / nullif(sum(exposure) over ({{ past }}), 0) + 5
            ), 1
        ) end as traffic_weekday_factor,
        -- The same for a forecast that ignores exposure.
        coalesce(
            (sum(actual_count) over ({{ past_weekday }}) + 5)
            / (count(*) over ({{ past_weekday }}) * avg(actual_count) over ({{ past }}) + 5), 1
        ) as weekday_factor
    from {{ series_days }} as series_days
),

-- A count's baseline omits its largest day, so that one bulk delivery does not raise the forecast.
baselines as (
    select
        weekday_factors.*,
        exposure * traffic_weekday_factor as adjusted_exposure,
        coalesce(sum(actual_count) over ({{ baselines.short }}) - max(actual_count) over ({{ baselines.short }}) < 50, true)
            or count(nullif(actual_count, 0)) over ({{ baselines.short }}) < 8 as is_sparse,
        count(nullif(actual_count, 0)) over ({{ baselines.long }}) as arrival_days,
        -- The forecast follows a gradual decline: it is at most a quarter above the last week's level.
        case when not is_share and sum(actual_count) over ({{ last_week }}) >= 50
            then 1.25 * sum(actual_count) over ({{ last_week }}) end as last_week_limit,
        sum(exposure * traffic_weekday_factor) over ({{ last_week }}) as last_week_exposure,
        sum(weekday_factor) over ({{ last_week }}) as last_week_weekdays
        {%- for name, frame in baselines.items() %},
        count(*) over ({{ frame }}) as {{ name }}_days,
        sum(actual_count) over ({{ frame }}) as {{ name }}_count,
        max(actual_count) over ({{ frame }}) as {{ name }}_max_count,
        sum(exposure * traffic_weekday_factor) over ({{ frame }}) as {{ name }}_exposure,
        sum(weekday_factor) over ({{ frame }}) as {{ name }}_weekdays
        {%- endfor %}
    from weekday_factors
),

chosen_baselines as (
    select
        baselines.*,
        {%- for column in ['days', 'count', 'max_count', 'exposure', 'weekdays'] %}
        case when is_sparse then long_{{ column }} else short_{{ column }} end as baseline_{{ column }}
        {{- ',' if not loop.last }}
        {%- endfor %}
    from baselines
),

trimmed_baselines as (
    select
        chosen_baselines.*,
        case
            when is_share or baseline_days < 7 then baseline_count
            else (baseline_count - baseline_max_count) * baseline_days / (baseline_days - 1)
        end as trimmed_count
    from chosen_baselines
),

forecasts as (
    select
        series_id, day_index, actual_count, is_share, is_sparse, max_ratio, min_window_days, series_count, weekday_factor,
        adjusted_exposure, baseline_days, baseline_exposure, trimmed_count, arrival_days,
        last_week_limit / 1.25 / nullif(last_week_exposure, 0) as last_week_rate,
        least(trimmed_count / nullif(baseline_exposure, 0), last_week_limit / nullif(last_week_exposure, 0)) as traffic_rate,
        case when not follows_traffic
            then least(trimmed_count / nullif(baseline_weekdays, 0), last_week_limit / nullif(last_week_weekdays, 0))
        end as daily_rate
    from trimmed_baselines
),

residuals as (
    select
        forecasts.*,
        coalesce(traffic_rate * adjusted_exposure, 0) as forecast,
        power(actual_count - coalesce(traffic_rate * adjusted_exposure, 0), 2) as squared_error
    from forecasts
),

-- A short history underestimates the variance, which the factor 1 + 6 / days offsets.
-- `excess_variance` is the squared coefficient of variation beyond Poisson noise; `variance_ratio` is that of a share.
{%- set error_frames = {'short': by_day ~ ' 91 preceding and 1 preceding', 'long': baselines.long} %}
windows as (
    select
        residuals.*,
        max(day_index) over (partition by series_id) - day_index + 1 as remaining_days,
        case
            {%- for name, frame in error_frames.items() %}
            when {{ 'not' if name == 'short' }} is_sparse then greatest(0,
                sum(squared_error - forecast) over ({{ frame }}) - max(squared_error) over ({{ frame }})
            ) / greatest(1, sum(forecast * forecast) over ({{ frame }}))
                * (1 + 6e0 / greatest(1, count(*) over ({{ frame }})))
            {%- endfor %}
        end as excess_variance,
        greatest(1, sum(squared_error * sign(forecast)) over ({{ error_frames.short }})
            / (1 + abs(sum(forecast * (1 - traffic_rate)) over ({{ error_frames.short }})))) as variance_ratio
        {%- for length in window_lengths %}
        {%- set frame = by_day ~ ' current row and ' ~ (length - 1) ~ ' following' %},
        sum(actual_count) over ({{ frame }}) as actual_{{ length }},
        max(adjusted_exposure - actual_count) over ({{ frame }}) as worst_day_{{ length }},
        sum(adjusted_exposure) over ({{ frame }}) as exposure_{{ length }},
        sum(adjusted_exposure * adjusted_exposure) over ({{ frame }}) as squared_exposure_{{ length }},
        sum(weekday_factor) over ({{ frame }}) as weekdays_{{ length }}
        {%- endfor %}
    from residuals
),

window_totals as (
    select
        series_id, day_index, is_share, max_ratio, series_count, traffic_rate, daily_rate, trimmed_count, baseline_days,
        baseline_exposure, excess_variance, variance_ratio, least(window_length, remaining_days) as window_days
        {%- for total in ['actual', 'worst_day', 'exposure', 'squared_exposure', 'weekdays'] %},
        case window_length
            {%- for length in window_lengths %} when {{ length }} then {{ total }}_{{ length }}{% endfor %}
        end as window_{{ total }}
        {%- endfor %}
    from windows
    cross join (values ({{ window_lengths | join('), (') }})) as lengths (window_length)
    -- A collapse of a share, below half, needs no long history.
    where window_length >= min_window_days and traffic_rate is not null and trimmed_count >= 15 and ((is_share and max_ratio < 0.5) or (baseline_days >= 7 and arrival_days >= 5))
        -- A failure is abrupt, so a long window must start far below the week before, unless its first week has too few outcomes to tell.
        and (
            window_length <= 7 or least(traffic_rate * exposure_7, daily_rate * weekdays_7) < 15
            or actual_7 < max_ratio * least(least(traffic_rate, last_week_rate) * exposure_7, daily_rate * weekdays_7)
        )
),

expectations as (
    select
        window_totals.*,
        least(traffic_rate * window_exposure, daily_rate * window_weekdays) as expected,
        -- The negative binomial size of the window's total, with the baseline's own error and 5% of drift.
        1 / (
            (excess_variance + 0.002) * (window_squared_exposure / nullif(window_exposure * window_exposure, 0)
                + 1e0 / nullif(baseline_days, 0)) + 1 / nullif(trimmed_count, 0) + 0.0025
        ) as size,
        (trimmed_count + 0.5) / (baseline_exposure + 1) as baseline_share
    from window_totals
),

-- A likelihood-ratio test, whose thresholds were set by simulation (test_arrival_statistics.py).
-- Large three-day losses get most of the false-alarm budget.
significant_windows as (
    select series_id, day_index as start_day, day_index + window_days - 1 as end_day
    from expectations
    where
        case
            when window_actual >= max_ratio * expected or expected - window_actual < 10 or expected is null then 0
            -- Where some outcomes usually have no match, they come in bursts, so one moderately low day is no sign.
            when is_share and max_ratio > 0.5 and traffic_rate < 0.99 and window_actual + window_worst_day >= max_ratio * expected then 0
            when is_share then 2 * (
                window_actual * ln(greatest(window_actual, 1) / (baseline_share * window_exposure))
                + (window_exposure - window_actual)
                * ln((window_exposure - window_actual) / ((1 - baseline_share) * window_exposure))
            ) / (variance_ratio * (1 + least(window_exposure / baseline_exposure, 1)))
            else 2 * (
                window_actual * ln(greatest(window_actual, 1) / expected)
                - (window_actual + size) * ln((window_actual + size) / (expected + size))
            )
        end > 2 * ln(series_count) + case
            when is_share or window_days < 3 then 30
            when window_days = 3 and expected - window_actual >= 60 then 10
            else 20
        end
),

open_windows as (
    select first_days.series_id, first_day as start_day, last_day as end_day
    from {{ open_ranges }} as open_ranges
    inner join forecasts as first_days on open_ranges.series_id = first_days.series_id and first_day = first_days.day_index
    inner join forecasts as days on open_ranges.series_id = days.series_id and days.day_index between first_day and last_day
    group by first_days.series_id, first_day, last_day, first_days.traffic_rate, first_days.daily_rate
    having sum(days.actual_count) < max(days.max_ratio) * least(
        first_days.traffic_rate * sum(days.adjusted_exposure), first_days.daily_rate * sum(days.weekday_factor)
    )
),

candidates as (
    select windows.series_id, start_day, min(end_day) as end_day, traffic_rate, daily_rate, excess_variance
    from (select * from significant_windows union all select * from open_windows) as all_windows
    inner join windows on all_windows.series_id = windows.series_id and start_day = day_index
    group by windows.series_id, start_day, traffic_rate, daily_rate, excess_variance
),

-- The baseline stays frozen, so a long drop never becomes the norm.
candidate_days as (
    select
        candidates.series_id, start_day, end_day, day_index, actual_count, is_share, max_ratio, excess_variance,
        least(candidates.traffic_rate * adjusted_exposure, candidates.daily_rate * weekday_factor) as expected
    from candidates
    inner join forecasts on candidates.series_id = forecasts.series_id and day_index >= start_day - 7
),

{%- set candidate = 'partition by series_id, start_day' %}
{%- set so_far = candidate ~ ' order by day_index rows unbounded preceding' %}
{%- set following = candidate ~ ' order by day_index range between 1 following and 3 following' %}
-- The drop is the range of greatest cumulative deficit, as in a CUSUM chart.
deficits as (
    select
        candidate_days.*,
        sum(max_ratio * expected - actual_count) over ({{ so_far }}) as deficit,
        sum(max_ratio * expected - actual_count) over ({{ so_far }}) - (max_ratio * expected - actual_count) as deficit_before,
        sum(actual_count - expected) over ({{ following }}) as following_surplus,
        sqrt(sum(expected + excess_variance * expected * expected) over ({{ following }})) as following_deviation,
        avg(case when day_index between start_day and end_day then expected end) over ({{ candidate }}) as daily_expected
    from candidate_days
),

started as (
    select *
    from (
        select
            deficits.*,
            first_value(day_index) over (
                {{ candidate }} order by case when day_index <= end_day then deficit_before end nulls last, day_index desc
            ) as first_day
        from deficits
    ) as ranked
    where day_index >= first_day
),

-- After the window, the search ends once the count has recovered for about a week.
recoveries as (
    select
        drawdowns.*,
        max(case when day_index > end_day and drawdown > greatest(3 * daily_expected, 10) then 1 else 0 end)
            over ({{ so_far }}) as has_recovered
    from (select started.*, max(deficit) over ({{ so_far }}) - deficit as drawdown from started) as drawdowns
),

ended as (
    select
        recoveries.*,
        first_value(day_index) over ({{ candidate }} order by deficit desc, day_index) as last_day
    from recoveries
    where has_recovered = 0
),

drops as (
    select series_id, first_day, last_day, sum(expected) as expected_count, sum(actual_count) as actual_count
    from ended
    where day_index <= last_day
    group by series_id, start_day, first_day, last_day
    -- A backlog that arrives in the next three days repairs the drop.
    having coalesce(max(case
        when day_index = last_day and not is_share and following_surplus > 3 * following_deviation then following_surplus
    end), 0) < 0.8 * sum(expected - actual_count)
)

select series_id, first_day, last_day, max(expected_count) as expected_count, max(actual_count) as actual_count
from drops
group by series_id, first_day, last_day
{%- endmacro %}
