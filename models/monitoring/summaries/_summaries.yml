version: 2

# The listed columns tell each from a user's table of the same name.
models:
  - name: labelclock__graded
    description: >
      A step toward the marts, whose columns can change.
      Each row of labels, once for each version that scored it, with its outcome's times. In a large project, only the rows
      that are young or can have changed, and the earlier state of the latter.
    columns:
      - {name: cluster_key, description: "The row's cluster."}
      - {name: is_primary, description: "Whether this row stands for its prediction outside the version grain."}
      - {name: sign, description: "1 for a row's state now, and -1 for one that the summaries must forget."}
  - name: labelclock__tallies
    description: >
      A step toward the marts, whose columns can change.
      Counts of the graded rows by group, version, day and status.
    columns:
      - {name: hit_rows, description: "Rows with a positive so far."}
      - {name: scored_rows, description: "Rows with a score."}
  - name: labelclock__exits
    description: >
      A step toward the marts, whose columns can change.
      Counts by group of the step at which follow-up ended, and why.
    columns:
      - &group_key {name: group_key, description: "The group's label, grain and member."}
      - {name: cause, description: "0 for censoring, 1 for the outcome, and 2 for a competing event."}
  - name: labelclock__delays
    description: >
      A step toward the marts, whose columns can change.
      Counts of the positives by group, kind of delay and its length in days.
    columns:
      - *group_key
      - {name: delay_name, description: "event_delay or report_delay."}
  - name: labelclock__clues
    description: >
      A step toward the marts, whose columns can change.
      Counts of the eligible rows by label, version, period and score.
    columns:
      - {name: decided_true, description: "Rows with a positive decision."}
      - {name: overridden_rows, description: "Rows whose decision was overridden."}
  - name: labelclock__hits
    description: >
      A step toward the marts, whose columns can change.
      One row for each label and prediction with a positive, as far back as the nowcast looks.
    columns:
      - {name: is_counted, description: "Whether the nowcast counts it."}
      - {name: is_settled, description: "Whether it is kept from run to run."}
  - name: labelclock__score_histogram
    description: >
      A step toward the marts, whose columns can change.
      In a large project, the weight of the usable 1s and 0s by group and narrow bin of the score.
    columns:
      - *group_key
      - {name: rank_bin, description: "The bin."}
  - name: labelclock__entity_buckets
    description: >
      A step toward the marts, whose columns can change.
      In a large project, sums of the mature eligible rows by group, bucket of entities, label, decision and wide bin of the score.
    columns:
      - *group_key
      - {name: cluster_id, description: "The bucket."}
