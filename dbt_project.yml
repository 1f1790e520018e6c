name: labelclock
version: 0.1.0
config-version: 2
require-dbt-version: [">=1.12.0", "<3.0.0"]
profile: labelclock

clean-targets: [target, logs]

flags:
  send_anonymous_usage_stats: false

on-run-end: "{{ labelclock.print_failures(results) }}"

models:
  labelclock:
    +schema: labelclock
    ledgers:
      +tags: [labelclock_labels]
    config: &steps
      +schema: labelclock_intermediate
      +tags: [labelclock_labels]
      +materialized: ephemeral
    intermediate:
      <<: *steps
      labelclock__evidence:
        +pre-hook: &protect "{{ labelclock.assert_replaceable() }}"
    labels:
      +tags: [labelclock_labels]
      +materialized: in_place_view
      +pre-hook: *protect
    monitoring:
      +tags: [labelclock_monitoring]
      +materialized: filled_table
      +pre-hook: &hooks [*protect, "{{ labelclock.steer_planner() }}"]
      labelclock__all_graded: &intermediate {+schema: labelclock_intermediate}
      labelclock__graded_then: *intermediate
      labelclock__rank_metrics: *intermediate
      summaries:
        <<: *intermediate
        +post-hook: "{{ labelclock.write_marker() }}"
      labelclock__metric_groups: *intermediate
      labelclock__window_metrics: *intermediate
      labelclock__arrivals: *intermediate
    training:
      +tags: [labelclock_training]
      +materialized: filled_table
      +pre-hook: *hooks
    review:
      +tags: [labelclock_review]
      +materialized: filled_table
      +pre-hook: *hooks

data_tests:
  labelclock:
    guards:
      +tags: [labelclock_guard, labelclock_full_audit]

# The demo. In your project, `predictions` is the var `labelclock_predictions`, and so on.
# It has another name here because a package's vars are the fallback in every project that installs it.
vars:
  labelclock_demo:
    predictions:
      orders:
        model: labelclock_demo_orders
        id: order_id
        entity: customer_id
        predicted_at: ordered_at
        score: return_risk
        model_version: "'r1'"
        eligible: not is_staff
        slices: [country]
      payments:
        model: labelclock_demo_payments
        id: payment_id
        entity: card_id
        predicted_at: paid_at
        score: fraud_risk
        decision: fraud_risk > 0.6
        withheld: action = 'declined'
        slices: [{long_path: is_foreign}]
      pump_checks:
        model: labelclock_demo_pump_checks
        id: check_id
        entity: pump
        predicted_at: checked_at
        score: failure_risk
      visits:
        model: labelclock_demo_visits
        id: visit_id
        predicted_at: shown_at
        score: p_purchase
        decision: p_purchase >= 0.4
        model_version: recommender
      results:
        model: labelclock_demo_results
        id: result_id
        predicted_at: shown_at
        rank: slot
        randomised: bucket = 'shuffled'
        unranked: bucket = 'link'
        propensity: case when slot = best_slot then 2 / 3.0 else 1 / 6.0 end

    scores:
      r2:
        predictions: orders
        model: labelclock_demo_orders
        id: order_id
        predicted_at: ordered_at
        score: shadow_risk
        served: false

    outcomes:
      returns:
        model: labelclock_demo_returns
        history: complete
        id: return_id
        prediction_id: order_id
        value: refund
        occurred_at: returned_at
        observed_at: booked_at
        watched_since: 2025-01-01
      disputes:
        model: labelclock_demo__disputes
        history: complete
        id: dispute_id
        prediction_id: payment_id
        type: stage
        state: state
        occurred_at: filed_at
        observed_at: updated_at
        watched_since: 2025-01-15
        stalled_after: 14 days
      deliveries:
        model: labelclock_demo_orders
        where: delivered_at is not null
        history: complete
        id: order_id
        prediction_id: order_id
        occurred_at: delivered_at
        observed_at: delivered_at
        watched_since: 2025-01-01
      statements:
        model: labelclock_demo_payments
        where: statement_at is not null
        history: complete
        id: payment_id
        prediction_id: payment_id
        occurred_at: statement_at
        observed_at: statement_at
        watched_since: 2025-01-01
        watched_through: cutoff
      maintenance:
        model: labelclock_demo_pump_events
        history: complete
        id: event_id
        entity: pump
        type: kind
        occurred_at: happened_at
        observed_at: happened_at
        watched_since: 2025-01-01
        watched_through: cutoff
      sales:
        model: labelclock_demo_visit_events
        history: complete
        id: event_id
        prediction_id: visit_id
        type: kind
        occurred_at: happened_at
        observed_at: happened_at
        watched_since: 2025-01-01
        watched_through: cutoff
        closures: [{from: 2025-07-01, until: 2025-09-01}]  # The simulation ends here.
      marketplace:
        model: labelclock_demo_result_events
        history: complete
        id: event_id
        prediction_id: result_id
        type: kind
        value: price
        occurred_at: happened_at
        observed_at: happened_at
        watched_since: 2025-01-01
        watched_through: cutoff

    calendars:
      shop: {timezone: Europe/Berlin, holidays: DE}
      bank: {timezone: America/New_York, holidays: US}

    labels:
      returned_30d:
        predictions: orders
        outcomes: returns
        positive: [returns]
        horizon: 30 days
        grace: 4 days
        silence: negative
        credit: linked
        scores: [orders, r2]
        censoring_weights: {strata: [country]}
        stream: {wait: 1 day}
        verdict: {metric: brier, champion: r1, target: 0.25}
      fraud_45d:
        predictions: payments
        outcomes: disputes
        positive: [provisional_credit, error_confirmed]
        horizon: 45 days
        grace: 25 days
        silence: negative
        credit: linked
        scores: payments
      returned_eu:
        preset: eu_withdrawal
        predictions: orders
        outcomes: returns
        positive: [returns]
        calendar: shop
        starts: {outcomes: deliveries}
        grace: 5 days
        protocol: {purpose: Train the return model, made_by: independent_confirmation, owner: shop analytics}
      disputed_reg_e:
        preset: regulation_e
        predictions: payments
        outcomes: disputes
        calendar: bank
        starts: {outcomes: statements}
        protocol: {decision: Approve or decline a payment, made_by: person, owner: card risk}
      failed_14d:
        predictions: pump_checks
        outcomes: maintenance
        positive: [failure]
        horizon: 14 days
        grace: 1 day
        silence: negative
        credit: every
        recurs: true
        interruptions:
          - {outcomes: maintenance, types: [repair], strategy: hypothetical, caused_by_outcome: true}
          - {outcomes: maintenance, types: [removed], strategy: lost_follow_up, caused_by_outcome: true}
      visit_purchased:
        predictions: visits
        outcomes: sales
        positive: [purchase]
        horizon: 1 day
        grace: 0 days
        silence: negative
        credit: linked
        scores: visits
        proxy_for: visit_kept
        verdict: {metric: positive_rate, champion: v1}
      visit_returned: &after_a_visit
        predictions: visits
        outcomes: sales
        positive: [return]
        horizon: 30 days
        grace: 0 days
        silence: negative
        credit: linked
      visit_kept:
        <<: *after_a_visit
        positive: [kept]
      result_clicked: &after_a_search
        predictions: results
        outcomes: marketplace
        positive: [click]
        horizon: 1 hour
        grace: 0 days
        silence: negative
        credit: linked
        task: true
        position_bias: true
      result_bought:
        <<: *after_a_search
        given: result_clicked
        positive: [purchase]
        horizon: 10 days
        task: {weight: value}
        position_bias: false

    rewards:
      search_value:
        parts:
          - {label: result_clicked, weight: 1}
          - {label: result_bought, of: value, weight: 0.1, half_life: 7 days}

    policies:
      never_shuffle:
        model: labelclock_demo_results
        id: result_id
        probability: case when slot = best_slot then 1 else 0 end
        reward: result_clicked

    guardrails:
      returns_hold: {label: visit_returned, champion: v1, max_rise: 0.01, stopped: [v2]}
