width: 440
variables:
  label: {visible: false}
queries:
  shown:
    sql: |
      select elapsed, incidence, incidence_low, incidence_high, survival, at_risk
      from {{ ref('labelclock__survival_curve') }}
      where grain = 'overall' and {{ filter('label_name', label) }}
      order by elapsed
    formats: {incidence: share, incidence_low: share, incidence_high: share, survival: share}
charts:
  survival:
    type: line
    query: shown
    x: elapsed
    y: incidence
    x_label: Time since the window's start
    tooltip: [survival, at_risk]
    height: 280
    field_labels: {incidence: Incidence (estimate), survival: Survival (estimate)}
    style:
      axis_y: {scale: {include: [0]}}
      marks: {line: {curve: step-after, connect: true, stroke: {color: "#b45309", width: 2, dasharray: 5 4}}}
    layers:
      - type: line
        y: incidence_low
        label: 95% interval
        style: &edge
          marks: {line: {curve: step-after, connect: true, halo_pad: 0, stroke: {color: "#f0b37e", width: 1, dasharray: 2 2}}}
      - {type: line, y: incidence_high, label: 95% high, key: false, style: *edge}
rows: [survival]
