width: 984
queries:
  shown: |
    select
        own.label_name,
        coalesce(own.model_version, 'all') as model_version,
        own.verdict,
        case when own.is_weighted then '≈ Estimate: ' else '' end || own.reason
        || case when own.verdict = 'keep-champion' then ' Serve the champion.' else '' end as reason,
        own.coverage,
        own.maturity,
        own.is_weighted as _is_estimate,
        case
            when own.verdict in ('stop-on-guardrail', 'retrain') then 1
            when own.verdict in ('keep-champion', 'promote') then 2
            -- Or a long line of waiting versions would push labels off the first screen.
            when own.grain = 'model_version' then 6
            when own.verdict like 'wait%' then 3
            when own.verdict = 'keep' then 4
            else 5
        end as _urgency
    from {{ ref('labelclock__verdicts') }} as own
    inner join {{ ref('labelclock__verdicts') }} as whole
        on own.label_name = whole.label_name and whole.grain = 'overall'
    where own.grain = 'overall' or own.verdict <> whole.verdict
    order by _urgency, 1, 2
charts:
  verdicts:
    type: table
    query: shown
    style:
      font: {size: 12}
      columns:
        label_name: {label: Label, width: 128, font: {weight: 600}}
        model_version: {label: Version, width: 66}
        verdict:
          width: 140
          font: {weight: 600}
          conditional:
            - {in: [stop-on-guardrail, retrain, keep-champion], font: {color: "#b42318"}}
            - {in: [promote, keep], font: {color: "#067647"}}
        reason: {label: Why}
        coverage: {format: percent, width: 76}
        maturity: {format: percent, width: 68}
      row:
        conditional:
          _is_estimate: [{eq: true, columns: {reason: &estimate {font: {color: "#b45309"}}, coverage: *estimate}}]
rows: [verdicts]
