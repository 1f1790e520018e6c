version: 2

seeds:
  - name: labelclock_demo_orders
    description: Simulated. One order of a shop, with the risk of a return that a model gave it.
    config:
      enabled: &demo_only "{{ project_name == 'labelclock' }}"
      column_types:
        # Spark's plain timestamp would take these times to be in the session's zone.
        ordered_at: &time "{{ 'timestamp_ntz' if target.type == 'spark' else 'timestamp' }}"
        delivered_at: *time
    columns:
      - {name: order_id, description: The order.}
      - {name: customer_id, description: Who ordered.}
      - {name: ordered_at, description: When the order was placed and scored.}
      - {name: return_risk, description: The model's score.}
      - {name: country, description: Where it was sent.}
      - {name: is_staff, description: "Whether it is a staff order, which the model is not meant for."}
      - {name: shadow_risk, description: The score of a second model that is not served.}
      - {name: delivered_at, description: "When it was delivered, if it has been."}

  - name: labelclock_demo_returns
    description: Simulated. One returned order.
    config: {enabled: *demo_only, column_types: {returned_at: *time, booked_at: *time}}
    columns:
      - {name: return_id, description: The return.}
      - {name: order_id, description: The order that came back.}
      - {name: refund, description: The amount refunded.}
      - {name: returned_at, description: When the parcel was sent back.}
      - {name: booked_at, description: When the warehouse booked it.}

  - name: labelclock_demo_payments
    description: Simulated. One card payment, with its fraud score and what was done about it.
    config: {enabled: *demo_only, column_types: {paid_at: *time, statement_at: *time}}
    columns:
      - {name: payment_id, description: The payment.}
      - {name: card_id, description: The card.}
      - {name: paid_at, description: When it was made and scored.}
      - {name: fraud_risk, description: The model's score.}
      - {name: action, description: "approved or declined."}
      - {name: is_foreign, description: "Whether it was made abroad, which gives the bank longer to decide."}
      - {name: statement_at, description: "When the statement that shows it was sent, if it has been."}

  - name: labelclock_demo_disputes
    description: Simulated. One stage of a dispute.
    config: {enabled: *demo_only, column_types: {filed_at: *time, updated_at: *time}}
    columns:
      - {name: dispute_id, description: The dispute.}
      - {name: payment_id, description: The payment that is disputed.}
      - {name: filed_at, description: When the cardholder gave notice.}
      - {name: stage, description: "provisional_credit, error_confirmed or denied."}
      - {name: updated_at, description: When this stage was recorded.}

  - name: labelclock_demo_pump_checks
    description: Simulated. One weekly check of a pump.
    config: {enabled: *demo_only, column_types: {checked_at: *time}}
    columns:
      - {name: check_id, description: The check.}
      - {name: pump, description: The pump.}
      - {name: checked_at, description: When it was scored.}
      - {name: failure_risk, description: The model's score.}

  - name: labelclock_demo_pump_events
    description: Simulated. One entry of the maintenance log.
    config: {enabled: *demo_only, column_types: {happened_at: *time}}
    columns:
      - {name: event_id, description: The entry.}
      - {name: pump, description: The pump.}
      - {name: kind, description: "failure, repair or removed."}
      - {name: happened_at, description: When it happened and was logged.}

  - name: labelclock_demo_visits
    description: Simulated. One visit to the shop, which one of two recommenders served.
    config: {enabled: *demo_only, column_types: {shown_at: *time}}
    columns:
      - {name: visit_id, description: The visit.}
      - {name: shown_at, description: When the recommendation was shown.}
      - {name: recommender, description: v1 or v2.}
      - {name: p_purchase, description: The model's score.}

  - name: labelclock_demo_visit_events
    description: Simulated. One thing that came of a visit.
    config: {enabled: *demo_only, column_types: {happened_at: *time}}
    columns:
      - {name: event_id, description: The event.}
      - {name: visit_id, description: The visit.}
      - {name: kind, description: "purchase, return, or kept once the time for a return has run out."}
      - {name: happened_at, description: When it happened and was logged.}

  - name: labelclock_demo_results
    description: Simulated. One listing on a page of search results in a marketplace.
    config: {enabled: *demo_only, column_types: {shown_at: *time}}
    columns:
      - {name: result_id, description: The search and the slot.}
      - {name: shown_at, description: When the page was shown.}
      - {name: slot, description: "The listing's place on the page, from 1."}
      - {name: bucket, description: "ranked, shuffled, or link where a shared link led to it."}
      - {name: appeal, description: The ranker's score.}
      - {name: best_slot, description: The place that the ranker gives it.}

  - name: labelclock_demo_result_events
    description: Simulated. One click on a listing, or its purchase.
    config: {enabled: *demo_only, column_types: {happened_at: *time}}
    columns:
      - {name: event_id, description: The event.}
      - {name: result_id, description: The listing as it was shown.}
      - {name: kind, description: click or purchase.}
      - {name: price, description: What was paid.}
      - {name: happened_at, description: When it happened and was logged.}
