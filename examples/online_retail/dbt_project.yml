# Was this sale line cancelled within 30 days?
name: online_retail
profile: online_retail

vars:
  labelclock_predictions:
    sales:
      model: invoice_lines
      where: quantity > 0 and not is_cancellation
      id: line_number
      entity: [customer_id, stock_code]
      predicted_at: invoiced_at

  labelclock_outcomes:
    cancellations:
      model: invoice_lines
      where: is_cancellation
      history: complete
      id: line_number
      entity: [customer_id, stock_code]
      value: -quantity
      occurred_at: invoiced_at
      observed_at: invoiced_at
      watched_since: 2010-12-01
      closures: [{from: 2010-12-24, until: 2011-01-04}, {from: 2011-04-22, until: 2011-04-26}]  # Christmas and Easter

  labelclock_labels:
    cancelled_30d:
      predictions: sales
      outcomes: cancellations
      positive: [cancellations]
      gap: 0 seconds  # No line is both a sale and a cancellation.
      horizon: 30 days
      grace: 0 days
      silence: negative
      credit: last
