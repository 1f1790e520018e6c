version: 2

models:
  - name: labelclock__labels
    description: >
      One row for each label and each prediction made up to the cutoff. Times are in UTC. Each declared slice adds a
      text column `slice_<name>`.
    columns: &label_columns
      - &label_name {name: label_name, description: The declared name of the label.}
      - &prediction_id {name: prediction_id, description: "The prediction's id, as text."}
      - {name: predicted_at, description: When the prediction was made.}
      - {name: cutoff, description: Nothing that became known after this time is used.}
      - {name: window_start, description: "The first instant at which an outcome counts. NULL if no touch or earlier step opened a window."}
      - {name: window_end, description: The first instant at which it no longer does.}
      - &matures_at {name: matures_at, description: "The window's end plus the grace, on the longest path that the row could take."}
      - &status
        name: status
        description: positive, negative, provisional, censored, missing_follow_up, withheld or ineligible.
      - {name: reason, description: "Why it has that status, in finer words. Never NULL."}
      - &label {name: label, description: "1, 0, or NULL where that is not settled."}
      - {name: provisional_label, description: "The label, or what a provisional outcome suggests."}
      - {name: is_mature, description: Whether the feed was watched through matures_at.}
      - {name: is_held, description: Whether too many mature cases of its day are still open.}
      - {name: is_usable, description: "Whether it is fit to train or measure on: mature, watched, not held, and labelled."}
      - {name: outcome_count, description: The confirmed positives that count. NULL unless usable.}
      - {name: outcome_value, description: "Their sum. NULL unless usable, if one has no value, or if the feed has none."}
      - {name: credit, description: The sum of the row's shares of those outcomes. NULL unless usable.}
      - {name: outcome_in_window, description: "Whether a confirmed positive lies in its window, whoever has the credit. NULL unless usable."}
      - {name: conditional_label, description: "For a step of a funnel, the label where each earlier step is a 1. Otherwise NULL."}
      - {name: rule_number, description: Which of the status rules fired.}
      - {name: watched_through, description: "How far the feed was watched at the cutoff, if at all."}
      - {name: definition_hash, description: "Changes when, and only when, what the label means has changed."}
      - {name: load_id, description: The last load whose rows are used.}
      - {name: prediction_set, description: The declared name of the prediction's set.}
      - {name: entity, description: The prediction's subject.}
      - {name: score, description: The model's number.}
      - {name: decision, description: The call that was made from the score.}
      - {name: model_version, description: The model that made the prediction.}
      - {name: contract_version, description: The version of its inputs.}

  - name: labelclock__training_set
    description: The usable rows of `labels`, with the prediction's fields.
    columns: *label_columns

  - name: labelclock__label_history
    description: One row for each stretch of cutoffs over which a prediction's label had one status.
    columns:
      - *label_name
      - *prediction_id
      - *status
      - *label
      - {name: known_from, description: The first cutoff with this status.}
      - {name: known_to, description: The first cutoff without it. NULL while it is current.}

  - name: labelclock__label_revisions
    description: One row for each time that news changed a label or a provisional label.
    columns:
      - *label_name
      - *prediction_id
      - {name: changed_at, description: "When the news was known, or when the prediction that took the credit was loaded."}
      - {name: cause, description: "late_outcome, confirmation, retraction, edit, credit_moved or other_event."}
      - {name: outcome_id, description: "The outcome behind it; one of them, if several changed at once."}
      - {name: old_status, description: The status before.}
      - {name: new_status, description: The status after.}
      - {name: old_label, description: The label before.}
      - {name: new_label, description: The label after.}
      - {name: old_provisional_label, description: The provisional label before.}
      - {name: new_provisional_label, description: The provisional label after.}
      - *matures_at
      - {name: days_after_maturity, description: From matures_at to changed_at. Negative if the change came first.}

  - name: labelclock__unmatched_outcomes
    description: One row for each label and each outcome that is live at the cutoff but counts for no prediction.
    columns:
      - *label_name
      - {name: feed_name, description: The feed that holds it.}
      - {name: outcome_id, description: The outcome.}
      - {name: match_key, description: "Its prediction_id under linked credit, or else its entity."}
      - {name: type, description: The type of its current version.}
      - {name: state, description: The state of its current version.}
      - {name: occurred_at, description: When it happened.}
      - {name: known_at, description: When its current version became known.}
      - name: reason
        description: no_key, unknown_key, no_window, before_every_window, between_windows, after_every_window or known_too_late.

  - name: labelclock__label_catalog
    description: One row for each label, with its protocol. It is made from the declarations.
    columns:
      - *label_name
      - {name: purpose, description: "What the label is for, from `protocol`."}
      - {name: decision, description: "The decision that the prediction serves, from `protocol`."}
      - {name: population, description: Which predictions it is about.}
      - {name: variable, description: What makes a 1 and a 0.}
      - {name: made_by, description: "rule, person or independent_confirmation, from `protocol`."}
      - {name: intercurrent_events, description: Each interruption with its strategy.}
      - {name: open_cases, description: What happens to cases that are still open at maturity.}
      - {name: summary, description: The figure that sums it up.}
      - {name: clock, description: "Its horizon and grace, and what starts them."}
      - {name: credit, description: Which predictions an outcome counts for.}
      - {name: speed_class, description: "immediate, session, delayed, platform or guardrail."}
      - {name: owner, description: "Who answers for it, from `protocol`."}
      - {name: definition_hash, description: As in `labels`.}

  - name: labelclock__feed_status
    description: One row for each feed that a label uses.
    columns:
      - {name: feed_name, description: The declared name of the feed.}
      - {name: cutoff, description: As in `labels`.}
      - {name: watched_through, description: "How far it was watched at the cutoff, if at all."}
      - {name: days_behind, description: From then to the cutoff.}
      - {name: labels_waiting, description: The labels that have waiting rows.}
      - {name: rows_waiting, description: The rows of `labels` that are past their maturity but not watched that far in this feed.}
      - {name: is_stalled, description: "Whether rows wait, and it is further behind than its `stalled_after`."}
