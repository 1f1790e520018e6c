# The verdicts in two columns, for a phone.
width: 360
queries:
  verdicts: verdicts.yml.queries.shown
  shown: |
    select
        label_name || case when model_version = 'all' then '' else ' ' || model_version end as label_name,
        verdict || ': ' || reason as verdict,
        coverage,
        verdict as _verdict,
        _urgency
    from {{ queries.verdicts }}
    order by _urgency, 1
charts:
  verdicts_narrow:
    type: table
    query: shown
    style:
      font: {size: 11}
      columns:
        label_name: {label: Label, width: 105, font: {weight: 600}}
        coverage: {format: percent, label: Cover., width: 62}
      row:
        conditional:
          _verdict:
            - {in: [stop-on-guardrail, retrain, keep-champion], font: {color: "#b42318"}}
            - {in: [promote, keep], font: {color: "#067647"}}
rows: [verdicts_narrow]
