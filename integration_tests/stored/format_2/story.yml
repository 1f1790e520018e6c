# Simulated. The .jsonl files hold the ledgers after four loads, with an amendment, a reverted load, a voided prediction,
# a rejected row that was accepted as lost, a report and an erasure. Each starts with its column types.
vars:
  labelclock_predictions:
    orders: {source: [raw, orders], id: id, entity: entity, predicted_at: predicted_at, withheld: withheld, slices: [country]}
  labelclock_outcomes:
    returns:
      source: [raw, returns]
      history: complete
      id: id
      prediction_id: prediction_id
      state: state
      value: value
      occurred_at: occurred_at
      observed_at: observed_at
      watched_since: 2025-01-01
      watched_through: {source: [raw, syncs], at: at}
  labelclock_labels:
    returned:
      predictions: orders
      outcomes: returns
      positive: [returns]
      horizon: 7 days
      grace: 1 day
      silence: negative
      credit: linked

# The sources no longer hold most of what was stored.
next_load:
  orders: |
    id,entity,predicted_at,country,withheld
    test_row,t,2025-01-02,DE,false
    back_again,erased,2025-02-01,DE,false
    new,e,2025-02-01,DE,false
  returns: |
    id,prediction_id,state,value,occurred_at,observed_at
    r5,new,confirmed,9,2025-02-02,2025-02-03
  syncs: |
    at
    2025-03-01
statuses: {returned: positive, kept: negative, declined: withheld, in_doubt: missing_follow_up, new: positive}
statuses_at_load_1: {returned: positive, kept: negative, declined: negative, test_row: negative, in_doubt: censored}
published_rate: 0.3333333333
