version: 2

# The listed columns tell each step from a user's table of the same name.
models:
  - name: labelclock__all_graded
    description: A step toward the marts, whose columns can change. In a large project, all graded rows of the labels that need them.
    columns:
      - {name: cluster_key, description: "The row's cluster."}
      - {name: is_primary, description: "Whether this row stands for its prediction outside the version grain."}
  - name: labelclock__graded_then
    description: A step toward restatements, whose columns can change. The same rows at the cutoff of each restated report.
    columns:
      - {name: cluster_key, description: "The row's cluster."}
      - {name: report_number, description: "The restated report."}
  - name: labelclock__rank_metrics
    description: A step toward model_metrics, whose columns can change. The two rank metrics of each group of score_histogram.
    columns:
      - {name: roc_auc_error, description: "The most that the order within the bins could change ROC AUC."}
      - {name: average_precision_error, description: "The same for average precision."}
  - name: labelclock__metric_groups
    description: A step toward the marts, whose columns can change. One row for each group, with its counts and ages.
    columns:
      - {name: group_key, description: "The group's label, grain and member."}
      - {name: served_rows, description: "Rows that were acted on."}
  - name: labelclock__window_metrics
    description: A step toward verdicts, whose columns can change. The metric of each label with a target, over each group's evaluation window.
    columns:
      - {name: group_key, description: "The group's label, grain and member."}
      - {name: evaluated_from, description: "The first prediction in the window."}
  - name: labelclock__arrivals
    description: A step toward the nowcast, whose columns can change. Each recent day's outcomes by the age at which they were confirmed.
    columns:
      - {name: cohort_day, description: "The day of the predictions."}
      - {name: known_at_age, description: "The age at which the outcomes were confirmed."}
