width: 1368
queries:
  shown: |
    select
        guardrail_name,
        metric || ' of ' || label_name || ', over ' || denominator
        || case when is_weighted then ', weighted' else '' end as subject,
        model_version || case when is_stopped then ' (stopped)' else '' end as model_version,
        replace(status || coalesce(': ' || reason, ''), '_', ' ') as status,
        value,
        coverage,
        champion,
        champion_value,
        champion_coverage,
        difference,
        ci_low,
        ci_high,
        allowed_difference
    from {{ ref('labelclock__guardrails') }}
    order by 4, 1, 3
charts:
  guardrails:
    type: table
    query: shown
    style:
      columns:
        guardrail_name: {label: Guardrail, font: {weight: 600}}
        subject: {label: Metric}
        model_version: {label: Version}
        status:
          font: {weight: 600}
          conditional:
            - {eq: breached, font: {color: "#b42318"}}
            - {eq: passed, font: {color: "#067647"}}
        value: {format: figure}
        coverage: {format: percent}
        champion_value: {label: Its value, format: figure}
        champion_coverage: {label: Its coverage, format: percent}
        difference: {format: change, font: {weight: 600}}
        ci_low: {label: 95% low, format: change}
        ci_high: {label: 95% high, format: change}
        allowed_difference: {label: Limit, format: change}
rows: [guardrails]
