width: 360
queries:
  shown: |
    select
        feed_name || case when is_stalled then ' (stalled)' else '' end as feed,
        watched_through,
        days_behind,
        rows_waiting,
        is_stalled as _is_stalled
    from {{ ref('labelclock__feed_status') }}
    order by case when is_stalled then 0 else 1 end, days_behind desc, feed_name
charts:
  feeds:
    type: table
    query: shown
    style:
      font: {size: 12}
      columns:
        feed: {font: {weight: 600}}
        watched_through: {format: "%Y-%m-%d", width: 92}
        days_behind: {format: days, width: 64}
        rows_waiting: {format: integer, width: 66}
      row:
        conditional:
          _is_stalled: [{eq: true, font: {color: "#b42318"}}]
rows: [feeds]
