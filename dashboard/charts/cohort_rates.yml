width: 440
variables:
  label: {visible: false}
queries:
  shown:
    sql: |
      select * from (
          select period_start, naive_rate, usable_rate, coverage, maturity
          from {{ ref('labelclock__positive_rates') }}
          where grain = 'period' and eligible_rows > 0 and {{ filter('label_name', label) }}
          order by period_start desc
          limit 48
      ) as latest
      order by period_start
    formats: {naive_rate: share, usable_rate: share, coverage: percent, maturity: percent}
  estimated:
    sql: |
      select period_start, estimate, estimate_low, estimate_high
      from {{ ref('labelclock__nowcast') }}
      where
          grain = 'period' and measure = 'positive_rate' and estimate_low is not null
          and {{ filter('label_name', label) }} and period_start in (select period_start from {{ queries.shown }})
      order by period_start
    formats: {estimate: share, estimate_low: share, estimate_high: share}
charts:
  cohort_rates:
    type: line
    query: shown
    x: period_start
    y: naive_rate
    tooltip: [coverage, maturity]
    height: 280
    field_labels: {naive_rate: Naive}
    style:
      # With a time unit, a bar fills its period, beside the point at its start.
      axis_x: {time_unit: none, labels: {format: "%-d %b"}}
      axis_y: {scale: {include: [0]}}
      marks: {line: {stroke: {color: "#a3a8b0", width: 4}, halo_pad: 0}}
    layers:
      - type: line
        y: usable_rate
        label: Usable
        style: {marks: {line: {stroke: {color: "#1d4f91", width: 1.5}, halo_pad: 0}}}
      - type: bar
        query: estimated
        y_start: estimate_low
        y: estimate_high
        label: 90% interval
        style: {marks: {bar: {color: "#f0b37e", opacity: 0.5, size: 7}}}
      - type: scatter
        query: estimated
        y: estimate
        label: Nowcast (estimate)
        style: {marks: {point: {color: "#b45309", filled: false}}}
rows: [cohort_rates]
