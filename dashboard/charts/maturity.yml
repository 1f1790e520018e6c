width: 440
variables:
  label: {visible: false}
queries:
  shown:
    sql: |
      with ages as (
          select * from {{ ref('labelclock__maturity_curve') }}
          where grain = 'overall' and rows_old_enough > 0 and {{ filter('label_name', label) }}
      )

      select age_days, 'Labels settled' as measure, share_with_outcome as share, rows_old_enough as out_of from ages
      union all
      select age_days, 'Positives known', share_of_positives_known, eventual_positives from ages
      where share_of_positives_known is not null
      order by 1, 2
    formats: {share: percent_whole}
style:
  charts:
    category_colors:
      measure: {values: {Labels settled: "#9dc1ea", Positives known: "#1d4f91"}}
charts:
  # Bars, since the mart has a few ages and a line would claim the days between them.
  maturity:
    type: bar
    query: shown
    x: age_days
    y: share
    color: measure
    x_label: Age in days
    tooltip: [out_of]
    height: 280
    style:
      stack: none
      overlap: none
      orientation: vertical
      outliers: {median_multiplier: none}
      axis_x: {type: ordinal}
      axis_y: {scale: {include: [0, 1]}}
      marks: {bar: {labels: {visible: true, position: above}}}
rows: [maturity]
