width: 1368
queries:
  shown: |
    select
        label_name, layout, positions.rank, share_of_traffic, randomised_rows, click_rate, coverage,
        propensity, ci_low, ci_high, weight, replace(reason, '_', ' ') as reason
    from {{ ref('labelclock__position_propensities') }} as positions
    order by label_name, layout, positions.rank
charts:
  propensities:
    type: table
    query: shown
    style:
      columns:
        label_name: {label: Label, font: {weight: 600}}
        rank: {format: integer}
        share_of_traffic: {format: percent}
        randomised_rows: {format: integer}
        click_rate: {format: rate}
        coverage: {format: percent}
        propensity: &estimate
          label: Propensity (estimate)
          format: {spec: .3r, prefix: "≈", repeat: every}
          font: {color: "#b45309", style: italic}
        ci_low: {<<: *estimate, label: 95% low}
        ci_high: {<<: *estimate, label: 95% high}
        weight: {<<: *estimate, label: Weight (estimate)}
        reason: {label: Why no weight, align: left}
rows: [propensities]
