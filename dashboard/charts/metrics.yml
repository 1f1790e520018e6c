width: 1368
variables:
  label: {visible: false}
queries:
  shown: |
    with metrics as (
        select * from {{ ref('labelclock__model_metrics') }}
        where
            metric <> 'calibration' and coalesce(reason, '') not in ('no_decision', 'no_decision_or_value')
            and {{ filter('label_name', label) }}
    ),

    -- A lone version would repeat the label's rows.
    wanted as (
        select * from metrics
        where
            grain = 'overall'
            or (grain = 'model_version' and (select min(model_version) <> max(model_version) from metrics))
    )

    select
        metric, coalesce(model_version, 'all') as model_version, value, coverage, worst_case, best_case, ci_low, ci_high,
        evaluated_rows, replace(reason, '_', ' ') as reason,
        metric as _metric, grain as _grain, false as _is_estimate
    from wanted
    union all
    select
        metric || ', weighted', coalesce(model_version, 'all'), weighted_value, weighted_coverage,
        weighted_worst_case, weighted_best_case, weighted_ci_low, weighted_ci_high,
        evaluated_rows, replace(coalesce(weighted_reason, reason), '_', ' '),
        metric, grain, true
    from wanted
    where coalesce(weighted_reason, '') <> 'no_pass_probability'
    order by _metric, _grain desc, model_version, _is_estimate desc
charts:
  metrics:
    type: table
    query: shown
    style:
      columns:
        # Narrow enough that a phone shows the coverage with the value.
        metric: {width: 180}
        model_version: {label: Version, width: 76}
        value: {format: figure, width: 100, font: {weight: 700}}
        coverage: {format: percent, width: 84}
        worst_case: {label: Worst, format: figure}
        best_case: {label: Best, format: figure}
        ci_low: {label: 95% low, format: figure}
        ci_high: {label: 95% high, format: figure}
        evaluated_rows: {label: Rows, format: integer}
        reason: {label: Why a cell is empty, align: left}
      row:
        conditional:
          _is_estimate:
            - eq: true
              font: {color: "#b45309", style: italic}
              columns: {value: {glyph: "≈", glyph_color: "#b45309"}}
rows: [metrics]
