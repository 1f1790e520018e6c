# Was this order returned within 30 days? The two files in data/ are simulated.
name: from_files
profile: from_files

models:
  from_files:
    +materialized: table  # A view would read the file again for each query.

vars:
  labelclock_predictions:
    orders:
      model: orders
      id: order_id
      predicted_at: ordered_at
      score: return_risk
      eligible: is_returnable

  labelclock_outcomes:
    returns:
      model: returns
      history: complete
      id: return_id
      prediction_id: order_id
      occurred_at: returned_on
      observed_at: booked_on
      value: refund
      watched_since: 2025-01-01

  labelclock_labels:
    returned_30d:
      predictions: orders
      outcomes: returns
      positive: [returns]
      horizon: 30 days
      grace: 7 days
      silence: negative
      credit: linked
