width: 440
variables:
  label: {visible: false}
queries:
  shown: |
    select period_start, status, sum(row_count) as row_count
    from (
        select *, dense_rank() over (order by period_start desc) as recency
        from {{ ref('labelclock__label_coverage') }}
        where grain = 'period' and {{ filter('label_name', label) }}
    ) as cohorts
    where recency <= 48
    group by period_start, status
    order by period_start, status
style:
  charts:
    category_colors:
      status:
        values:
          positive: "#1d4f91"
          negative: "#9dc1ea"
          provisional: "#8e6bbf"
          censored: "#c4c8cf"
          missing_follow_up: "#c0504d"
          withheld: "#4f9a8a"
          ineligible: "#6b7280"
charts:
  status:
    type: bar
    query: shown
    x: period_start
    y: row_count
    color: status
    height: 280
    field_labels: {row_count: Rows}
    style: {stack: zero, orientation: vertical, outliers: {median_multiplier: none}}
rows: [status]
