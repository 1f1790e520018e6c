width: 1368
queries:
  shown: |
    select
        label_name,
        target_name,
        coalesce(model_version, 'all') as model_version,
        replace(finding, '_', ' ') as finding,
        case when is_diverging then 'proxy up, target down' end as divergence,
        proxy_rate,
        target_rate,
        target_rate_among_proxy_1,
        target_rate_among_proxy_0,
        follow_up_among_proxy_1,
        follow_up_among_proxy_0,
        both_usable_rows
    from {{ ref('labelclock__proxy_audit') }}
    where grain in ('overall', 'model_version')
    order by label_name, grain desc, 3
charts:
  proxies:
    type: table
    query: shown
    style:
      columns:
        label_name: {label: Proxy, font: {weight: 600}}
        target_name: {label: Target}
        model_version: {label: Version}
        divergence: {conditional: [{is_null: false, font: {color: "#b42318", weight: 600}}]}
        proxy_rate: {format: rate}
        target_rate: {format: rate}
        target_rate_among_proxy_1: {label: Target rate if proxy 1, format: rate}
        target_rate_among_proxy_0: {label: Target rate if proxy 0, format: rate}
        follow_up_among_proxy_1: {label: Coverage of 1s, format: percent}
        follow_up_among_proxy_0: {label: Coverage of 0s, format: percent}
        both_usable_rows: {label: Rows, format: integer}
rows: [proxies]
