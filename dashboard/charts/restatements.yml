width: 1368
variables:
  label: {visible: false}
queries:
  shown: |
    select
        report_name, metric || case when is_weighted then ', weighted' else '' end as metric,
        published_value, published_coverage, current_value, current_coverage,
        -- As decimals, so that the rounding error of a sum does not show as a change.
        cast(difference as decimal(18, 9)) as difference,
        cast(due_to_erasure as decimal(18, 9)) as due_to_erasure,
        cast(due_to_definition as decimal(18, 9)) as due_to_definition,
        cast(due_to_late_rows as decimal(18, 9)) as due_to_late_rows,
        cast(due_to_revised_labels as decimal(18, 9)) as due_to_revised_labels,
        cast(due_to_matured_rows as decimal(18, 9)) as due_to_matured_rows
    from {{ ref('labelclock__restatements') }}
    where
        grain = 'overall' and metric <> 'calibration' and coalesce(published_value, current_value) is not null
        and {{ filter('label_name', label) }}
    order by published_cutoff desc, report_name, metric
charts:
  restatements:
    type: table
    query: shown
    style:
      columns:
        report_name: {label: Report}
        metric: {font: {weight: 600}}
        published_value: {label: Published, format: figure}
        published_coverage: {label: Coverage then, format: percent}
        current_value: {label: Today, format: figure}
        current_coverage: {label: Coverage today, format: percent}
        difference: {label: Change, format: change, font: {weight: 600}}
        due_to_erasure: {label: Erasure, format: change}
        due_to_definition: {label: Definition, format: change}
        due_to_late_rows: {label: Late rows, format: change}
        due_to_revised_labels: {label: Revised labels, format: change}
        due_to_matured_rows: {label: Matured rows, format: change}
rows: [restatements]
