width: 1368
queries:
  shown: |
    select
        rates.label_name,
        rates.naive_rate,
        rates.usable_rate,
        rates.coverage,
        rates.maturity,
        rates.usable_rows,
        rates.eligible_rows,
        young.cohort_rows,
        young.known_so_far,
        young.estimate,
        young.estimate_low,
        young.estimate_high,
        case
            when labels.variable not like '%silence is negative' then 'needs silence: negative'
            when rates.maturity = 1 then 'all rows are mature'
            else replace(young.reason, '_', ' ')
        end as reason
    from {{ ref('labelclock__positive_rates') }} as rates
    inner join {{ ref('labelclock__label_catalog') }} as labels on rates.label_name = labels.label_name
    left join {{ ref('labelclock__nowcast') }} as young
        on rates.label_name = young.label_name and young.grain = 'overall' and young.measure = 'positive_rate'
    where rates.grain = 'overall'
    order by rates.label_name
charts:
  rates:
    type: table
    query: shown
    style:
      columns:
        label_name: {label: Label, font: {weight: 600}}
        eligible_rows: {format: integer}
        naive_rate: {format: rate, font: {color: "#6b7280"}}
        usable_rate: {format: rate, font: {color: "#1d4f91", weight: 600}}
        usable_rows: {format: integer}
        coverage: {format: percent}
        maturity: {format: percent}
        cohort_rows: {label: Young rows, format: integer}
        known_so_far: {label: Their rate so far, format: rate}
        estimate: &estimate
          label: Nowcast (estimate)
          format: {spec: .3p, prefix: "≈", repeat: every}
          font: {color: "#b45309", style: italic}
        estimate_low: {<<: *estimate, label: 90% low}
        estimate_high: {<<: *estimate, label: 90% high}
        reason: {label: Why no nowcast, align: left}
rows: [rates]
