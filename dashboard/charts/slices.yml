width: 440
variables:
  label: {visible: false}
queries:
  shown: |
    select slice_name || ': ' || coalesce(slice_value, '(none)') as slice_title, usable_rate, usable_rows, coverage
    from {{ ref('labelclock__positive_rates') }}
    where grain = 'slice' and {{ filter('label_name', label) }}
    order by slice_name, eligible_rows desc, slice_value
charts:
  slices:
    type: table
    query: shown
    style:
      pagination: {page_rows: 8}
      columns:
        slice_title: {label: Slice}
        usable_rate: {format: rate}
        usable_rows: {format: integer}
        coverage: {format: percent}
rows: [slices]
