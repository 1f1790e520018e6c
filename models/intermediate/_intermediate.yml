version: 2

models:
  - name: labelclock__changed_predictions
    description: >
      One row for each label and each version of a prediction that the new ledger rows can affect, or that competes with
      such a one for an outcome. A first build has none, and takes all predictions.
  - name: labelclock__outcome_intervals
    description: One row for each version of an outcome and each range in which a label looks for it, with the cutoffs at which it is live.
    data_tests:
      - labelclock.unique_key:
          arguments: {columns: [range_index, source_index, outcome_id, version_number]}
          config: &development {enabled: "{{ var('labelclock_development', false) }}"}
  - name: labelclock__outcomes
    description: The same with one record left of each case. One row for each outcome, range and interval of cutoffs.
    data_tests:
      - labelclock.unique_key:
          arguments: {columns: [range_index, source_index, outcome_id, valid_from]}
          config: *development
  - name: labelclock__candidates
    description: One row for each label and each version of a prediction that an outcome or event can concern.
    data_tests:
      - labelclock.unique_key:
          arguments: {columns: [evaluation_index, prediction_id, valid_from]}
          config: *development
  - name: labelclock__event_evidence
    description: One row for each candidate and each start, touch or interruption that is its first of that role at some cutoff.
    data_tests:
      - labelclock.unique_key:
          arguments: {columns: [label_key, prediction_id, role, feed_name, outcome_id, valid_from]}
          config: *development
  - name: labelclock__outcome_ranges
    description: One row for each candidate, range and interval of cutoffs in which the range is constant.
    data_tests:
      - labelclock.unique_key:
          arguments: {columns: [range_index, prediction_id, window_from]}
          config: *development
  - name: labelclock__matches
    description: One row for each range and each outcome that can matter to it, with the cutoffs at which it does.
    data_tests:
      - labelclock.unique_key:
          arguments: {columns: [range_index, prediction_id, role, source_index, outcome_id, valid_from]}
          config: *development

  - name: labelclock__evidence
    description: >
      The state of all labels: one row for each outcome or event that bears on a prediction, with the cutoffs at which it
      does. It only grows, and `--full-refresh` rebuilds it from the ledgers. Read `labels` instead.
    data_tests:
      - labelclock.unique_key:
          arguments: {columns: [cache_key, prediction_id, role, feed_name, outcome_id, valid_from, load_id, is_void]}
          config: *development
    columns:
      - {name: prediction_id, description: "The prediction. NULL in a marker, which says that a label is complete through a load."}
      - {name: predicted_at, description: When it was made.}
      - name: role
        description: >
          outcome if it counts; late or hidden if it would but for its delay or the action taken; in_window if it lies in
          the window under `last` or `first`; prior if it came before the window; or the role of an event.
      - {name: feed_name, description: The feed of the outcome.}
      - {name: outcome_id, description: The outcome.}
      - {name: is_positive, description: Whether it supports a 1.}
      - {name: is_confirmed, description: Whether its case is settled.}
      - {name: occurred_at, description: When it happened.}
      - {name: value, description: Its amount.}
      - {name: valid_from, description: The first cutoff at which the row holds.}
      - {name: valid_to, description: "The first cutoff at which it no longer does, or 9999-01-01."}
      - {name: decisive_until, description: The first cutoff from which other rows decide the status without it.}
      - {name: is_void, description: Whether this row cancels the same row from an earlier load. NULL in a marker.}
      - {name: marked_at, description: "In a marker, the time of its load."}
      - {name: marked_since, description: "In a marker, the load that the table covered before."}
      - {name: cache_key, description: The label_key of the label.}
      - {name: load_id, description: The load at which it was written.}

  - name: labelclock__checked_load
    description: At most one row, with the last load at which the guards passed. The next build checks what has changed since.
    columns:
      - {name: load_id, description: That load.}
      - {name: cutoff, description: Its cutoff.}
      - {name: watermark, description: The lowest watermark of its labels.}
      - {name: check_count, description: "The builds since the last full check, which choose the rotating part."}
      - {name: fingerprint, description: A hash of the definitions and corrections that it had.}
