width: 440
variables:
  label: {visible: false}
queries:
  shown:
    sql: |
      select
          score_bin, mean_score, value as observed, worst_case, best_case, ci_low, ci_high, coverage,
          evaluated_rows
      from {{ ref('labelclock__model_metrics') }}
      where
          grain = 'overall' and metric = 'calibration' and score_bin is not null and coverage is not null
          and {{ filter('label_name', label) }}
      order by score_bin
    formats: {worst_case: share, best_case: share}
  labelled:
    sql: select score_bin, mean_score, observed from {{ queries.shown }} where observed is not null order by score_bin
    formats: {mean_score: share, observed: share}
  noise:
    sql: select score_bin, ci_low, ci_high from {{ queries.shown }} where ci_low is not null order by score_bin
    formats: {ci_low: share, ci_high: share}
charts:
  calibration:
    type: bar
    query: shown
    x: score_bin
    y_start: worst_case
    y: best_case
    x_label: Tenth of the score
    height: 210
    field_labels: {best_case: Bounds}
    support_table:
      entries:
        - {source: observed, label: Observed, format: percent_whole}
        - {source: coverage, label: Coverage, format: percent_whole}
        - {source: evaluated_rows, label: Rows, format: compact}
    style:
      orientation: vertical
      axis_x: {type: ordinal}
      marks: {bar: {color: "#d5d8dd", band_width: 0.4}}
    layers:
      - {type: bar, query: noise, y_start: ci_low, y: ci_high, label: 95% interval,
         style: {marks: {bar: {color: "#6f9fd8", band_width: 0.08, border: {width: 0}}}}}
      - {type: line, query: labelled, y: mean_score, label: Mean score,
         style: {marks: {line: {curve: step, connect: false, stroke: {color: "#222222", width: 1.5}}}}}
      - {type: scatter, query: labelled, y: observed, label: Observed, style: {marks: {point: {color: "#1d4f91"}}}}
rows: [calibration]
