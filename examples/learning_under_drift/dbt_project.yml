name: learning_under_drift
profile: learning_under_drift
flags: {send_anonymous_usage_stats: false}

vars:
  labelclock_cutoff: 2025-04-01

  labelclock_predictions:
    ads: {model: impressions, id: id, predicted_at: shown_at}

  labelclock_outcomes:
    conversions:
      model: conversions
      history: complete
      id: id
      prediction_id: id
      occurred_at: converted_at
      observed_at: converted_at
      watched_since: 2025-01-01
      watched_through: cutoff

  labelclock_labels:
    converted:
      predictions: ads
      outcomes: conversions
      positive: [conversions]
      horizon: 30 days
      grace: 0 days
      silence: negative
      credit: linked
      stream: true
