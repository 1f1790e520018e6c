version: 2

models:
  - name: labelclock__problems
    description: One row for each problem that a load has found, with its latest values. Each load copies it from `problem_events`.
    columns: &problem_columns
      - {name: problem_id, description: "The problem, counted from 1."}
      - {name: status, description: "open, accepted or closed."}
      - {name: severity, description: "error fails `dbt build`, warning warns, and info lies after the run's cutoff."}
      - {name: kind, description: "The check that found it, such as arrival_gap."}
      - &source_kind {name: source_kind, description: "predictions, scores or outcomes."}
      - &source_name {name: source_name, description: The declared name of the set or feed.}
      - &revision {name: revision, description: Its declared revision.}
      - {name: prediction_set, description: "For a wrong join, the set that the feed is joined to."}
      - {name: segment, description: "The origin, type or key that is affected. NULL for the whole source."}
      - {name: range_start, description: "The first affected instant, in UTC."}
      - {name: range_end, description: The end of the affected range.}
      - {name: is_ongoing, description: Whether a drop lasts to the last audited day.}
      - {name: expected_count, description: The rows that were expected in the range.}
      - {name: actual_count, description: The rows that were found.}
      - {name: held_from, description: "While the problem is open, the watermark does not pass this time."}
      - {name: description, description: What is wrong.}
      - {name: remedy, description: What to do.}
      - &accepted_as {name: accepted_as, description: "lost or complete, as given to accept_problem."}
      - {name: first_load_id, description: The load that first found it.}
      - {name: load_id, description: The load that wrote this row.}

  - name: labelclock__problem_events
    description: One row for each load and each problem that was open or accepted after it.
    columns: *problem_columns

  - name: labelclock__rejections
    description: One row each time that the status of a rejected or vanished source row changed. The latest holds.
    columns:
      - *source_kind
      - {name: rejection_key, description: "A hash of the row's values, and its number among identical rows."}
      - {name: status, description: "rejected (in the source), missing (gone without a repair), accepted or closed."}
      - {name: event_id, description: "The row's id, if it has one."}
      - {name: reason, description: "no_id, bad_time, bad_value, conflict or vanished."}
      - {name: problem, description: "Which key is wrong, and what would be right."}
      - {name: raw_values, description: Each declared key with its value. NULL after an erasure.}
      - {name: event_time, description: "Its predicted_at or occurred_at, if readable."}
      - {name: observed_at, description: "Its observed_at, if readable."}
      - {name: held_from, description: The time at which it holds the watermark.}
      - {name: sibling_count, description: "The readable rows with its id, or else its time, when it was found. A repair adds one."}
      - *source_name
      - *revision
      - &load_id {name: load_id, description: The load that wrote this row.}

  - name: labelclock__prediction_amendments
    description: One row each time that a stored prediction's entity, eligibility or withholding changed in its source.
    columns:
      - {name: prediction_id, description: The amended prediction.}
      - {name: entity, description: Its entity from known_at on.}
      - {name: is_eligible, description: Its eligibility from known_at on.}
      - {name: is_withheld, description: Whether it is withheld from known_at on.}
      - {name: is_entity_changed, description: Whether the entity differs from the previous one.}
      - {name: known_at, description: The time of the load that found the change.}
      - *source_name
      - *revision
      - *load_id

  - name: labelclock__corrections
    description: One row for each confirmed revert_load, void_events and accept_problem. It applies from the next load.
    columns:
      - {name: correction_id, description: "The correction, counted from 1."}
      - {name: action, description: "revert, void or accept."}
      - {name: reverted_load_id, description: The load that a revert drops.}
      - {name: source_kind, description: "For a void: predictions or outcomes."}
      - {name: source_name, description: "For a void: the set or feed."}
      - {name: problem_id, description: The problem that is accepted.}
      - *accepted_as
      - {name: note, description: "The reason, in the user's words."}
      - {name: recorded_at, description: When the operation started.}
      - &invocation_id {name: invocation_id, description: dbt's id of the run.}
      - &last_load_id {name: load_id, description: The last load at that time.}

  - name: labelclock__voided_events
    description: One row for each id of a void. It counts only if `corrections` has a row with its invocation_id.
    columns:
      - {name: event_id, description: The prediction or outcome id.}
      - *invocation_id
      - *last_load_id

  - name: labelclock__load_claims
    description: One row for each load_id that a run has claimed, whether or not it committed.
    columns:
      - {name: load_id, description: The claimed number.}
      - *invocation_id
      - {name: claimed_at, description: When the run started.}

  - name: labelclock__erased_predictions
    description: One anonymous row for each erased prediction and further score, by which monitoring counts it as missing.
    columns:
      - *source_kind
      - *source_name
      - *revision
      - {name: row_index, description: Pairs a prediction with its further scores within one invocation_id.}
      - {name: predicted_on, description: The UTC day of the prediction.}
      - {name: is_eligible, description: Whether it belonged to the population.}
      - {name: model_version, description: The model that made it.}
      - {name: decision, description: The call that was made from the score.}
      - {name: score_bound, description: "The score, rounded to a tenth away from 0.5. It is -1 or 2 outside 0 to 1."}
      - {name: is_served, description: Whether it was acted on.}
      - *invocation_id
