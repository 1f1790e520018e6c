version: 2

models:
  - name: labelclock__label_coverage
    description: One row for each group, status and reason. The columns from `eligible_rows` on are the whole group's.
    columns:
      - &label_name {name: label_name, description: The declared name of the label.}
      - &grain {name: grain, description: "overall, model_version, period or slice."}
      - &model_version {name: model_version, description: "The version, at that grain."}
      - &period_start {name: period_start, description: "The first day of the period of prediction, in UTC, at that grain."}
      - &slice_name {name: slice_name, description: "The declared slice, at that grain."}
      - &slice_value {name: slice_value, description: Its value.}
      - {name: status, description: As in labels.}
      - {name: reason, description: As in labels.}
      - {name: row_count, description: The rows with this status and reason.}
      - {name: row_share, description: Their share of the group's rows.}
      - &eligible_rows {name: eligible_rows, description: The group's rows that are not ineligible.}
      - &mature_rows {name: mature_rows, description: "Those that are mature, withheld ones included."}
      - &usable_rows {name: usable_rows, description: Those that are usable.}
      - {name: maturity, description: mature_rows over eligible_rows. Waiting raises it.}
      - &coverage {name: coverage, description: usable_rows over mature_rows.}
      - {name: labelled_mean_score, description: The mean score of the usable rows.}
      - {name: unlabelled_mean_score, description: That of the other mature eligible rows.}
      - {name: labelled_decision_rate, description: The share of positive decisions among the usable rows.}
      - {name: unlabelled_decision_rate, description: That among the other mature eligible rows.}
      - {name: share_of_labelled, description: This group's share of the label's usable rows.}
      - {name: share_of_unlabelled, description: Its share of the label's other mature eligible rows.}

  - name: labelclock__model_metrics
    description: One row for each group and metric, and for each score bin of `calibration`.
    columns:
      - *label_name
      - *grain
      - *model_version
      - *period_start
      - *slice_name
      - *slice_value
      - {name: metric, description: The metric's name.}
      - {name: score_bin, description: "For calibration, the tenth of the scale from 0 to 1, counted from 1."}
      - {name: mean_score, description: "For calibration, the mean score of the bin's usable rows."}
      - {name: estimate, description: "The figure to read first: weighted_value where rows are withheld at random, and otherwise value. NULL if the weights cannot be trusted."}
      - {name: estimate_low, description: The lower edge of its 95% interval.}
      - {name: estimate_high, description: The upper edge.}
      - {name: value, description: "The metric over usable rows. For calibration, the bin's positive rate."}
      - *coverage
      - {name: worst_case, description: The worst value over all mature eligible rows that the missing labels allow.}
      - {name: best_case, description: The best such value.}
      - {name: ci_low, description: "The 95% interval's lower edge. It shows sampling noise, and says nothing of selection."}
      - {name: ci_high, description: Its upper edge.}
      - {name: standard_error, description: "With rows of one entity taken together. NULL for average_precision."}
      - {name: error_bound, description: "The most by which the value can differ from the exact one. 0 unless a rank metric comes from a histogram."}
      - {name: reason, description: "Why the value or the interval is NULL."}
      - {name: weighted_value, description: "An estimate for all mature eligible rows, where rows that were let through by lot stand for the withheld ones."}
      - {name: weighted_coverage, description: The share of the group's weight that is usable.}
      - {name: weighted_worst_case, description: The worst weighted value that the labels which are still missing allow.}
      - {name: weighted_best_case, description: The best.}
      - {name: weighted_ci_low, description: The lower edge of the weighted value's 95% interval.}
      - {name: weighted_ci_high, description: Its upper edge.}
      - {name: weighted_reason, description: "Why there are no weighted figures: no_pass_probability, too_few_let_through or weights_do_not_add_up."}
      - *eligible_rows
      - *mature_rows
      - *usable_rows
      - {name: evaluated_rows, description: "The usable rows that have the score, decision or value that the metric needs."}
      - {name: entities, description: "The distinct clusters among them: entities, values of `cluster_by`, or those of the composite entity's part with the widest interval. A row without one counts as its own. Above labelclock_exact_rows, the hash buckets of those, which are 64 at most."}
      - {name: age_days_min, description: "The least age of the group's usable rows: the whole UTC days between prediction and cutoff."}
      - {name: age_days_p25, description: The lower quartile of those ages.}
      - {name: age_days_median, description: Their median.}
      - {name: age_days_p75, description: Their upper quartile.}
      - {name: age_days_max, description: The greatest.}
      - {name: cutoff, description: As in labels.}
      - {name: load_id, description: As in labels.}
      - {name: definition_hash, description: As in labels.}

  - name: labelclock__positive_rates
    description: One row for each group, with the rate that a left join gives beside the honest one.
    columns:
      - *label_name
      - *grain
      - *model_version
      - *period_start
      - *slice_name
      - *slice_value
      - *eligible_rows
      - *usable_rows
      - {name: naive_rate, description: "The share of all rows with a positive so far, provisional ones included. It is biased."}
      - {name: usable_rate, description: The share of 1s among the usable rows.}
      - {name: maturity, description: As in label_coverage.}
      - *coverage

  - name: labelclock__maturity_curve
    description: One row for each group and age. The columns from `event_delay_p50` on are the whole group's.
    columns:
      - *label_name
      - *grain
      - *model_version
      - *period_start
      - *slice_name
      - *slice_value
      - {name: age_days, description: Days since the prediction.}
      - {name: rows_old_enough, description: The eligible rows that have reached this age.}
      - {name: share_with_outcome, description: The share of them whose label was settled by this age.}
      - {name: eventual_positives, description: The usable 1s among them.}
      - {name: share_of_positives_known, description: The share of those that was confirmed by this age.}
      - {name: event_delay_p50, description: "The median of the days from prediction to first outcome, over usable 1s."}
      - {name: event_delay_p90, description: Their 90th percentile.}
      - {name: event_delay_p99, description: Their 99th percentile.}
      - {name: report_delay_p50, description: The median of the days from that outcome to its first report.}
      - {name: report_delay_p90, description: Their 90th percentile.}
      - {name: report_delay_p99, description: Their 99th percentile.}
      - {name: share_after_grace, description: "The share of usable 1s first reported after maturity. If it is large, the grace is too short."}
      - {name: mixes_definitions, description: Whether the group's positives have more than one definition_version.}

  - name: labelclock__survival_curve
    description: One row for each group and each step of time at which a row's follow-up ended.
    columns:
      - *label_name
      - *grain
      - *model_version
      - *period_start
      - *slice_name
      - *slice_value
      - {name: elapsed, description: Whole units since the window's start.}
      - {name: unit, description: "day, hour, minute or second: the longest that fits three times into the horizon."}
      - {name: at_risk, description: The rows that were followed through this step or ended in it.}
      - {name: events, description: Those with their first confirmed positive in this step.}
      - {name: competing_events, description: Those with a while_on_treatment event in it.}
      - {name: censored, description: Those that were followed no further.}
      - {name: survival, description: The Kaplan-Meier estimate of the share with neither kind of event yet.}
      - {name: survival_error, description: Its standard error by Greenwood's formula.}
      - {name: survival_low, description: The lower edge of its 95% log-log interval.}
      - {name: survival_high, description: The upper edge.}
      - {name: incidence, description: The Aalen-Johansen estimate of the share with the outcome so far.}
      - {name: incidence_error, description: Its standard error.}
      - {name: incidence_low, description: The lower edge of its 95% log-log interval.}
      - {name: incidence_high, description: The upper edge.}
      - {name: competing_incidence, description: The estimate of the share with a competing event so far.}

  - name: labelclock__nowcast
    description: One row for each label, young cohort and measure. These are estimates, and no label is made from them.
    columns:
      - *label_name
      - {name: grain, description: "overall for all days that are not mature, last_7_days, or period."}
      - *period_start
      - {name: measure, description: positive_rate or outcome_count.}
      - {name: cohort_rows, description: The cohort's eligible rows that are being followed.}
      - {name: known_so_far, description: The measure from what is confirmed today.}
      - {name: estimate, description: Where it will probably stand at maturity.}
      - {name: estimate_low, description: The lower edge of its 90% interval.}
      - {name: estimate_high, description: The upper edge.}
      - {name: share_usually_known, description: The share of outcomes that is usually known at this cohort's age.}
      - {name: is_estimate, description: Always true.}
      - {name: reason, description: "Why there is no estimate: too_few_mature_days, no_recent_outcomes or horizon_too_long."}
      - {name: watched_through, description: How far the feed was watched.}

  - name: labelclock__early_clues
    description: One row for each label, model version and period. Clues need no label, and never show that a model is right.
    columns:
      - *label_name
      - {name: grain, description: Always period.}
      - *model_version
      - *period_start
      - *eligible_rows
      - {name: mean_score, description: Their mean score.}
      - {name: score_p10, description: The 10th percentile of their scores.}
      - {name: score_p50, description: The median.}
      - {name: score_p90, description: The 90th percentile.}
      - {name: decision_rate, description: The share of decisions that are true.}
      - {name: override_rate, description: "The share of rows whose `overridden` is true, if the set declares it."}
      - {name: withheld_rate, description: The share that is withheld.}
      - {name: is_clue, description: Always true.}
