version: 2

models:
  - name: labelclock__loads
    description: One row for each run that read the sources. This row commits the load; readers skip the rows of all other numbers.
    columns:
      - &load_id {name: load_id, description: "The load, counted from 1."}
      - &previous {name: previous_load_id, description: "The load before it, or 0. Numbers between the two are of runs that never committed."}
      - &loaded_at {name: loaded_at, description: "When the run started, in UTC."}
      - {name: cutoff, description: The cutoff at which this load's marts were built.}
      - {name: predictions_added, description: Rows added to prediction_events.}
      - {name: scores_added, description: Rows added to score_events.}
      - {name: outcomes_added, description: Rows added to outcome_events.}
      - &heartbeats_added {name: heartbeats_added, description: Rows added to heartbeats.}
      - &rows_rejected {name: rows_rejected, description: Rows in rejected_events after this load.}
      - &invocation_id {name: invocation_id, description: dbt's id of the run.}
      - {name: project_name, description: The root project that ran it.}
      - {name: target_name, description: "The target that ran it. No other may add to these ledgers."}
      - {name: hash_probe, description: "The engine's hash of a fixed row, which shows when its hash function has changed."}
      - {name: target_schema, description: "The target's schema, by which a changed +schema is noticed."}
      - {name: labelclock_format, description: The version of the stored format.}
      - {name: last_correction_id, description: "The last row of corrections that is in force, or 0. NULL in format 1."}
      - {name: last_problem_id, description: "The greatest problem_id so far, or 0. NULL in format 1."}
      - {name: amendment_count, description: "Rows in prediction_amendments after this load. NULL in format 1."}

  - name: labelclock__load_sources
    description: One row for each load and each prediction set or outcome feed that it read.
    columns:
      - *load_id
      - *previous
      - *loaded_at
      - &source_kind {name: source_kind, description: "predictions, scores or outcomes."}
      - &source_name {name: source_name, description: The declared name of the set or feed.}
      - &revision {name: revision, description: The declared revision. Each is a generation of its own.}
      - {name: is_full_read, description: "Whether all rows were read, and not only those past the bookmark."}
      - {name: is_emptied, description: "Whether the source was empty, though it once had rows. Such a load does not watch the feed."}
      - {name: rows_added, description: Rows added to this source's ledger.}
      - *heartbeats_added
      - *rows_rejected
      - {name: reading, description: "The keys through which the rows were read, as JSON."}
      - {name: bookmark, description: "The greatest loaded_at, and the count and checksum of the source's rows, as JSON."}
      - *invocation_id
      - {name: read_at, description: "When the source had been read. A later observed_at or heartbeat of this load proves no watermark."}
      - {name: date_watermark, description: "The start of the load's day, if the feed had a bare date of that day."}

  - name: labelclock__prediction_events
    description: >
      One row for each prediction of each generation of a set, as it was first seen. Each declared slice adds a text
      column `slice_<name>`.
    columns:
      - {name: prediction_id, description: "The declared id, as trimmed text."}
      - &entity {name: entity, description: "The subject. Parts are joined by `|`; NULL if any part is."}
      - {name: predicted_at, description: "When it was made, in UTC."}
      - {name: score, description: The model's number.}
      - {name: decision, description: The call that was made from the score.}
      - {name: is_eligible, description: Whether it belongs to the population.}
      - {name: is_withheld, description: Whether the action taken hid the outcome.}
      - {name: overridden, description: Whether a person or rule set the decision aside.}
      - {name: model_version, description: The model that made it.}
      - {name: contract_version, description: The version of its inputs.}
      - {name: pass_probability, description: The chance that it had of not being withheld.}
      - {name: propensity, description: The chance with which the serving policy took this action.}
      - {name: rank, description: Its place on the page.}
      - {name: layout, description: The kind of page.}
      - {name: randomised, description: Whether its rank was drawn at random.}
      - {name: unranked, description: Whether it was reached without the ranker.}
      - *source_name
      - *revision
      - *load_id
      - &is_backfilled {name: is_backfilled, description: "True if it arrived more than `backfill_after` behind the newest stored row, and else NULL."}

  - name: labelclock__score_events
    description: One row for each further score of a prediction, as it was first seen.
    columns:
      - {name: score_id, description: "The prediction's id, and the model version if one is declared."}
      - {name: prediction_id, description: The prediction that it scores.}
      - {name: predicted_at, description: "When it was made, in UTC."}
      - {name: score, description: The model's number.}
      - {name: decision, description: The call that was made from the score.}
      - {name: is_served, description: Whether it was acted on.}
      - {name: model_version, description: The model that made it.}
      - *source_name
      - *revision
      - *load_id
      - *is_backfilled

  - name: labelclock__outcome_events
    description: One row for each version of each outcome, in each generation of a feed.
    columns:
      - {name: outcome_id, description: "The declared id, as trimmed text. Its versions share it."}
      - {name: prediction_id, description: The prediction that it names.}
      - *entity
      - {name: type, description: "Its type, trimmed and in lower case."}
      - {name: state, description: "provisional, confirmed or retracted."}
      - {name: value, description: "Its amount, exact to nine decimal places."}
      - {name: occurred_at, description: "When it happened, in UTC."}
      - {name: observed_at, description: "When the source says that this version became known, in UTC."}
      - {name: sequence, description: The source's order of versions with equal observed_at.}
      - {name: origin, description: The system that it came from.}
      - {name: definition_version, description: The definition that it was recorded under.}
      - {name: case_id, description: The case that it is a record of.}
      - {name: version_number, description: Counts the outcome's versions in the order in which they were stored.}
      - {name: replaces_version, description: "The version whose place in the source it took, if any."}
      - {name: known_at, description: "From when it counts: observed_at, or for an edit the load that found it."}
      - {name: rank_time, description: "The observed_at by which it ranks. An edit inherits its three rank columns."}
      - {name: rank_sequence, description: The sequence by which it ranks.}
      - {name: rank_state, description: "The state by which it ranks: 1 provisional, 2 confirmed, 3 retracted."}
      - {name: edit_number, description: "0, or the count of edits in place that led to it."}
      - *source_name
      - *revision
      - *load_id

  - name: labelclock__heartbeats
    description: One row for each time through which a feed's heartbeat table has said that it was up to date.
    columns:
      - {name: heartbeat_at, description: "That time, in UTC."}
      - *source_name
      - *revision
      - *load_id

  - name: labelclock__label_definitions
    description: One row for each change of a label's definition. It holds from its load until the label's next row.
    columns:
      - {name: label_name, description: The declared name.}
      - {name: definition_hash, description: "As in labels. NULL where the label was removed."}
      - {name: definition, description: "The label with its defaults filled in, as JSON. NULL where it was removed."}
      - *load_id
      - {name: stored_at, description: When the run that stored it started.}

  - name: labelclock__rejected_events
    description: One row for each row that a source holds now and that could not be taken in. Each load copies it from `rejections`.
    columns:
      - *source_kind
      - *source_name
      - {name: event_id, description: "The row's id, if it has one."}
      - {name: reason, description: "no_id, bad_time, bad_value or conflict."}
      - {name: problem, description: "Which key is wrong, and what would be right."}
      - {name: raw_values, description: Each declared key with the value that the source holds.}

  - name: labelclock__calendar_days
    description: One row for each day of each version of a declared calendar.
    columns:
      - {name: calendar_key, description: A hash of the calendar's declaration.}
      - {name: local_day, description: The day.}
      - {name: is_business_day, description: Whether it is neither a holiday nor on the weekend.}
      - {name: business_days_so_far, description: The business days from the calendar's start through this day.}
      - {name: next_business_day, description: The first business day from this day on.}
      - {name: content_hash, description: A hash of this version's holidays and years.}
      - {name: load_id, description: The load that stored this version.}
      - {name: stored_at, description: That load's time.}

  - name: labelclock__checksums
    description: One row each time that the rows of one load in one ledger were counted. The latest holds.
    columns:
      - {name: ledger_name, description: The table.}
      - {name: covered_load_id, description: "The load that brought the rows. For `reports`, the report_number."}
      - {name: row_count, description: How many there are.}
      - {name: checksum, description: The sum of their hashes.}
      - {name: hash_probe, description: As in loads.}
      - {name: recorded_at, description: When the load or erasure that counted them started.}
      - {name: load_id, description: The last load at that time.}

  - name: labelclock__erasures
    description: One row for the start of each erasure, and one for its end.
    columns:
      - {name: erasure_id, description: "The erasure, counted from 1."}
      - {name: step, description: started or finished.}
      - {name: recorded_at, description: When the run that recorded the step started.}
      - {name: salt, description: The text that goes before each key that is hashed.}
      - {name: key_part, description: "The part of a composite entity that it matches, if any."}
      - {name: predictions_erased, description: "At the start, the predictions that it removes."}
      - {name: scores_erased, description: "At the start, the scores that it removes."}
      - {name: outcomes_erased, description: "At the start, the outcome versions that it blanks."}
      - *invocation_id

  - name: labelclock__erased_keys
    description: One row for each hashed key that intake keeps out.
    columns:
      - {name: key_kind, description: "entity, prediction_id, or part_<n> of a composite entity."}
      - {name: key_hash, description: The MD5 hash of the salt and the key.}
      - {name: source_kind, description: "predictions or outcomes. NULL for all."}
      - {name: source_name, description: The set or feed in which it is erased. NULL for all.}
      - {name: erasure_id, description: The latest erasure when it was recorded.}
      - {name: load_id, description: The last load at that time.}

  - name: labelclock__reports
    description: One row for each row of model_metrics in each published report.
    columns:
      - {name: report_name, description: The name that it was published under.}
      - {name: report_number, description: "Its place in the series, counted from 1."}
      - {name: report_rows, description: The rows of the whole report.}
      - {name: published_at, description: When the run that published it started.}
      - {name: cutoff, description: As in model_metrics.}
      - {name: load_id, description: As in model_metrics.}
      - {name: definition_hash, description: As in model_metrics.}
      - {name: label_name, description: As in model_metrics.}
      - {name: grain, description: As in model_metrics.}
      - {name: model_version, description: As in model_metrics.}
      - {name: period_start, description: As in model_metrics.}
      - {name: slice_name, description: As in model_metrics.}
      - {name: slice_value, description: As in model_metrics.}
      - {name: metric, description: As in model_metrics.}
      - {name: score_bin, description: As in model_metrics.}
      - {name: value, description: As in model_metrics.}
      - {name: coverage, description: As in model_metrics.}
      - {name: worst_case, description: As in model_metrics.}
      - {name: best_case, description: As in model_metrics.}
      - {name: ci_low, description: As in model_metrics.}
      - {name: ci_high, description: As in model_metrics.}
      - {name: mature_rows, description: As in model_metrics.}
      - {name: usable_rows, description: As in model_metrics.}
      - {name: evaluated_rows, description: As in model_metrics.}
      - {name: reason, description: As in model_metrics.}
      - {name: weighted_value, description: As in model_metrics.}
      - {name: weighted_coverage, description: As in model_metrics.}
      - {name: weighted_ci_low, description: As in model_metrics.}
      - {name: weighted_ci_high, description: As in model_metrics.}
