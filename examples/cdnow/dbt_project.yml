# On how many later days did a customer buy again?
name: cdnow
profile: cdnow

vars:
  labelclock_predictions:
    first_purchases:
      model: purchase_days
      where: is_first
      id: customer_id
      entity: customer_id
      predicted_at: bought_on

  labelclock_outcomes:
    purchases: &purchases
      model: purchase_days
      history: complete
      id: customer_id || ' ' || bought_on
      entity: customer_id
      value: dollars
      occurred_at: bought_on
      observed_at: bought_on
      type: "'purchase'"
      watched_since: 1997-01-01
    # The published summary counts purchases through September 1997.
    calibration_purchases:
      <<: *purchases
      where: bought_on <= '1997-09-30'
      watched_through: cutoff
      closures: [{from: 1997-10-01, until: 1999-01-01}]

  labelclock_labels:
    repeats_6m: &repeats
      predictions: first_purchases
      outcomes: purchases
      positive: [purchase]
      gap: 1 day
      horizon: 6 months
      grace: 0 days
      silence: negative
      credit: every
      recurs: true
    repeats_in_calibration:
      <<: *repeats
      outcomes: calibration_purchases
      horizon: 9 months
