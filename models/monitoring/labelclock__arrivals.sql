{{ config(alias='arrivals') }}
{%- set run_context, limits = labelclock.get_run_context(), labelclock.nowcast_settings() %}
{%- set labels = labelclock.bind_to_run(run_context) %}
{%- set labels, measures = labels | selectattr('silence', 'eq', 'negative') | list, [] %}
{%- for label in labels %}
{%- for name in ['positive_rate'] + ([] if label.tally else ['outcome_count']) %}
{%- do measures.append({'label_name': label.name, 'measure': name}) %}
{%- endfor %}
{%- endfor %}

with maturities as (
    select
        label_name,
        cast(predicted_at as date) as predicted_day,
        max(matures_at) as matures_at
    from {{ ref('labelclock__graded') }}
    where is_primary and not is_settled and {{ labelclock.is_followed_to_the_end() }}
    group by label_name, cast(predicted_at as date)
),

days as (
    select
        {{ labelclock.columns_of('tallies', ['label_name', 'period_start', 'watched_through']) }},
        tallies.predicted_day as cohort_day,
        cast(sum(tallies.followed_rows) as bigint) as cohort_rows,
        max(maturities.matures_at) as matures_at
    from {{ ref('labelclock__tallies') }} as tallies
    left join maturities on {{ labelclock.equal_on('tallies', 'maturities', ['label_name', 'predicted_day']) }}
    where tallies.grain = 'overall' and tallies.watched_through is not null and tallies.followed_rows > 0
    group by {{ labelclock.columns_of('tallies', ['label_name', 'period_start', 'watched_through', 'predicted_day']) }}
),

-- A watch that ends at midnight ends on the day before.
aged as (
    select
        *,
        {{ labelclock.days_back(labelclock.add_seconds(
            'cast(cohort_day as ' ~ labelclock.column_type('timestamp') ~ ')', '0.000001'
        )) }} as days_ago
    from days
),

cohorts as (
    select
        *,
        max(days_ago - {{ labelclock.days_back('matures_at') }}) over (partition by label_name) as mature_age
    from aged
),

hits as (
    select * from {{ ref('labelclock__hits') }}
    where marker is null
),

news as (
    select
        label_name,
        'positive_rate' as measure,
        cast(predicted_at as date) as cohort_day,
        coalesce(confirmed_at, outcome_at, matures_at) as confirmed_at,
        1 as outcomes
    from hits
    where is_counted

    union all

    select
        label_name,
        'outcome_count' as measure,
        cohort_day,
        confirmed_at,
        outcomes
    from (
        {% set counted = labels | rejectattr('tally') | list %}
        {{ labelclock.counted_arrivals(counted, run_context.load, 'hits') if counted else labelclock.no_rows({
            'label_name': 'text', 'cohort_day': 'date', 'confirmed_at': 'timestamp', 'outcomes': 'bigint',
        }) }}
    ) as counted
),

measures as (
    {{ labelclock.select_records(measures, {'label_name': 'text', 'measure': 'text'}) }}
),

{% set cohort = [
    'label_name', 'cohort_day', 'period_start', 'watched_through', 'days_ago', 'mature_age', 'cohort_rows',
] %}
dated as (
    select
        {{ labelclock.columns_of('cohorts', cohort) }},
        measures.measure,
        news.outcomes,
        cohorts.days_ago - {{ labelclock.days_back('news.confirmed_at') }} as known_at_age
    from cohorts
    inner join measures on cohorts.label_name = measures.label_name
    left join news
        on
            {{ labelclock.equal_on('cohorts', 'news', ['label_name', 'cohort_day']) }}
            and measures.measure = news.measure
    where cohorts.days_ago < 2 * cohorts.mature_age + {{ limits.pattern_days + limits.replays }}
)

select
    {{ cohort | join(', ') }},
    measure,
    known_at_age,
    cast(coalesce(sum(outcomes), 0) as bigint) as outcomes
from dated
group by {{ cohort | join(', ') }}, measure, known_at_age
