# Simulated. The .jsonl files hold the ledgers after two loads, a report and an erasure. Each starts with its column types.
vars:
  labelclock_predictions:
    orders: {source: [raw, orders], id: id, entity: entity, predicted_at: predicted_at, slices: [country]}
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
    id,entity,predicted_at,country
    young,d,2025-01-30,FR
    back_again,erased,2025-02-01,DE
    new,e,2025-02-01,DE
    newest,f,2025-02-27,DE
  returns: |
    id,prediction_id,state,value,occurred_at,observed_at
    r2,taken_back,retracted,5,2025-01-03,2025-02-20
    r5,new,confirmed,9,2025-02-02,2025-02-03
  syncs: |
    at
    2025-03-01

statuses: {returned: positive, taken_back: negative, kept: negative, young: negative, new: positive, newest: censored}
statuses_at_load_1: {returned: positive, taken_back: provisional, kept: negative}
published_rate: 0.75
