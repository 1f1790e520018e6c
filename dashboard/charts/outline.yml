title: What the page needs beside its boards
queries:
  labels: |
    select
        labels.label_name, labels.variable, labels.clock, verdicts.verdict, rates.coverage, units.unit,
        labels.variable like '%silence is negative' as is_silence_negative
    from {{ ref('labelclock__label_catalog') }} as labels
    left join {{ ref('labelclock__verdicts') }} as verdicts
        on labels.label_name = verdicts.label_name and verdicts.grain = 'overall'
    left join {{ ref('labelclock__positive_rates') }} as rates
        on labels.label_name = rates.label_name and rates.grain = 'overall'
    left join (
        select distinct label_name, unit from {{ ref('labelclock__survival_curve') }} where grain = 'overall'
    ) as units on labels.label_name = units.label_name
    order by labels.label_name
  cutoffs: |
    select cutoff from {{ ref('labelclock__verdicts') }}
    union
    select cutoff from {{ ref('labelclock__feed_status') }} where cutoff is not null
    order by 1
  # A guard that fails leaves the labels built, and the marts as they were.
  later_loads: |
    select load_id from (select load_id from {{ ref('labelclock__labels') }} limit 1) as labels
    where load_id > (select coalesce(max(load_id), 0) from {{ ref('labelclock__model_metrics') }})
  stalled_feeds: |
    select feed_name from {{ ref('labelclock__feed_status') }} where is_stalled order by feed_name
