version: 2

models:
  - name: labelclock__verdicts
    description: One row for each label, and for each of its model versions.
    columns:
      - &label_name {name: label_name, description: The declared name of the label.}
      - {name: grain, description: overall or model_version.}
      - &model_version {name: model_version, description: "The version, at that grain."}
      - {name: verdict, description: What to do today.}
      - {name: reason, description: "Why, with the figures, and what to do next."}
      - {name: fallback, description: What to run until the verdict is acted on.}
      - &metric {name: metric, description: The metric that is judged.}
      - {name: value, description: "As in model_metrics. With a target, this and the coverage, bounds, interval and row counts are over the evaluation window."}
      - {name: coverage, description: As in model_metrics.}
      - {name: maturity, description: As in label_coverage.}
      - {name: worst_case, description: As in model_metrics.}
      - {name: best_case, description: As in model_metrics.}
      - {name: ci_low, description: The lower edge of the value's anytime-valid 95% interval.}
      - {name: ci_high, description: The upper edge.}
      - {name: usable_rows, description: As in model_metrics.}
      - {name: evaluated_rows, description: As in model_metrics.}
      - {name: evaluated_from, description: The time of the first prediction in the evaluation window. NULL without a target.}
      - {name: evaluated_through, description: The last one's.}
      - {name: target, description: The declared target.}
      - &champion {name: champion, description: The declared champion.}
      - {name: difference, description: As in comparisons.}
      - {name: is_weighted, description: Whether the figures are the weighted ones of model_metrics.}
      - {name: cutoff, description: As in labels.}

  - name: labelclock__comparisons
    description: One row for each champion of a verdict or guardrail, and each other version that was not retired before it came.
    columns:
      - *label_name
      - &guardrail_name {name: guardrail_name, description: The declared guardrail. NULL for a verdict's comparison.}
      - *metric
      - &denominator {name: denominator, description: "The usable rows that the metric is over: `all rows`, or `rows with <earlier step> = 1`."}
      - &challenger {name: model_version, description: The version that is set against the champion.}
      - *champion
      - &basis {name: basis, description: "paired, same_period or different_periods."}
      - &value {name: value, description: The version's metric on the compared rows.}
      - &champion_value {name: champion_value, description: The champion's.}
      - &difference {name: difference, description: value less champion_value.}
      - &ci_low {name: ci_low, description: The lower edge of the difference's anytime-valid 95% interval.}
      - &ci_high {name: ci_high, description: The upper edge.}
      - &lowest {name: lowest_difference, description: The lowest difference that the missing labels allow.}
      - &highest {name: highest_difference, description: The highest.}
      - &usable_rows {name: usable_rows, description: The version's usable rows that were compared.}
      - &champion_usable_rows {name: champion_usable_rows, description: The champion's.}
      - &coverage {name: coverage, description: The version's coverage on the compared rows.}
      - &champion_coverage {name: champion_coverage, description: The champion's.}
      - &compared_from {name: compared_from, description: The first compared prediction's time.}
      - &compared_through {name: compared_through, description: The last one's.}
      - &is_weighted {name: is_weighted, description: "Whether both sides are weighted for a holdout. If either side's weights cannot be trusted, neither is."}
      - {name: reason, description: "Why there is no interval: no_champion, never_served, no_score, score_is_no_probability, no_mature_rows or too_few_rows."}

  - name: labelclock__guardrails
    description: One row for each declared guardrail and each version other than its champion.
    columns:
      - *guardrail_name
      - *label_name
      - {name: grain, description: Always model_version.}
      - *challenger
      - *champion
      - *metric
      - *denominator
      - {name: status, description: "passed, breached or not_yet_known."}
      - {name: reason, description: "Why it is not yet known: as in comparisons, or different_periods, low_coverage or interval_spans_limit."}
      - {name: explanation, description: "The figures behind the status and what to do next, in words."}
      - {name: is_stopped, description: Whether the guardrail lists the version under `stopped`.}
      - {name: allowed_difference, description: "max_rise, or max_fall as a negative number."}
      - *basis
      - *value
      - *champion_value
      - *difference
      - *ci_low
      - *ci_high
      - *lowest
      - *highest
      - *usable_rows
      - *champion_usable_rows
      - *coverage
      - *champion_coverage
      - *compared_from
      - *compared_through
      - *is_weighted
      - {name: load_id, description: The last load whose rows are used.}

  - name: labelclock__proxy_audit
    description: One row for each group of each label that declares `proxy_for`.
    columns:
      - *label_name
      - &grain {name: grain, description: "overall, model_version, period or slice."}
      - *model_version
      - &period_start {name: period_start, description: "The first day of the period of prediction, in UTC, at that grain."}
      - &slice_name {name: slice_name, description: "The declared slice, at that grain."}
      - &slice_value {name: slice_value, description: Its value.}
      - {name: target_name, description: The label that it stands for.}
      - {name: finding, description: "target_made_by_rule, group_not_followed_up, too_few_rows, no_link_shown, diverging or validated."}
      - {name: is_validated, description: Whether the finding is validated.}
      - {name: both_usable_rows, description: "The rows on which both labels are usable. The table, rates and accuracies are over these."}
      - {name: proxy_1_target_1, description: A cell of the two-by-two table.}
      - {name: proxy_1_target_0, description: A cell of the two-by-two table.}
      - {name: proxy_0_target_1, description: A cell of the two-by-two table.}
      - {name: proxy_0_target_0, description: A cell of the two-by-two table.}
      - {name: unconfirmed_rows, description: The rows whose proxy is usable and whose target is not.}
      - {name: proxy_rate, description: The proxy's positive rate.}
      - {name: target_rate, description: The target's.}
      - {name: accuracy_against_proxy, description: How often the decision equals the proxy.}
      - {name: accuracy_against_target, description: How often it equals the target.}
      - {name: days_sooner, description: The mean of the days by which the proxy matures before the target.}
      - {name: follow_up_among_proxy_1, description: "Of usable proxy 1s whose target is mature, the share whose target is usable."}
      - {name: follow_up_among_proxy_0, description: The same for proxy 0s.}
      - {name: interventions_among_proxy_1, description: "The share of those 1s that is withheld, or has one of the target's interruptions."}
      - {name: interventions_among_proxy_0, description: The same for proxy 0s.}
      - {name: target_rate_among_proxy_1, description: The target's rate where the proxy is 1.}
      - {name: target_rate_among_proxy_0, description: Its rate where the proxy is 0.}
      - {name: link, description: The first of those rates less the second.}
      - {name: link_low, description: The lower edge of its 95% interval.}
      - {name: link_high, description: The upper edge.}
      - {name: compared_with, description: "The champion, or without one the version that was served before this one."}
      - {name: proxy_change, description: proxy_rate less that version's.}
      - {name: target_change, description: target_rate less that version's.}
      - {name: is_diverging, description: Whether the proxy rose while the target fell.}

  - name: labelclock__published_reports
    description: One row for each published report. Building it publishes the one that `labelclock_publish` names.
    columns:
      - &report_name {name: report_name, description: The name that it was published under.}
      - {name: report_number, description: "Its place in the series, counted from 1."}
      - {name: report_rows, description: Its rows in `reports`.}
      - {name: published_at, description: When the run that published it started.}
      - {name: cutoff, description: Its cutoff.}
      - {name: load_id, description: The last load whose rows it used.}

  - name: labelclock__restatements
    description: One row for each figure of each restated report, beside today's figure for the same cohort.
    columns:
      - *report_name
      - *label_name
      - *grain
      - *model_version
      - *period_start
      - *slice_name
      - *slice_value
      - {name: metric, description: As in model_metrics.}
      - {name: score_bin, description: As in model_metrics.}
      - {name: published_cutoff, description: The report's cutoff. Its cohort is the predictions up to then.}
      - {name: is_weighted, description: "Whether the figure was published with holdout weights. If so, each value, step and coverage here is weighted."}
      - {name: published_value, description: The figure as it was published.}
      - {name: current_value, description: The figure for that cohort today.}
      - {name: difference, description: "current_value less published_value, and the sum of the next five columns."}
      - {name: due_to_erasure, description: The change from rows that were erased since.}
      - {name: due_to_definition, description: The further change from taking today's definition at the report's cutoff and load.}
      - {name: due_to_late_rows, description: The further change from rows that were loaded since but date from before that cutoff.}
      - {name: due_to_revised_labels, description: The further change from later news of the rows that were mature then.}
      - {name: due_to_matured_rows, description: The further change from rows that have matured since.}
      - {name: published_coverage, description: The coverage as it was published.}
      - {name: current_coverage, description: The group's coverage today.}
      - {name: published_rows, description: The evaluated rows as they were published.}
      - {name: current_rows, description: The evaluated rows today.}
      - {name: is_redefined, description: Whether the label's definition_hash has changed.}
      - {name: provisional_then, description: The rows that had a provisional label at the report's cutoff.}
      - {name: provisional_closed, description: Those that are no longer provisional.}
      - {name: provisional_overturned, description: Those of them whose label is not what the provisional one suggested.}
      - {name: share_overturned, description: provisional_overturned over provisional_closed.}
