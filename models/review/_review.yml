version: 2

models:
  - name: labelclock__label_diff
    description: >
      One row for each old and new status of each label whose declaration is not what the last load stored. Both sides
      read the same rows at the same cutoff. The columns from `flip_share` on are the whole label's.
    columns:
      - {name: label_name, description: The declared name of the label.}
      - {name: old_status, description: The status under the stored definition. NULL for a new label.}
      - {name: new_status, description: The status under the declared one. NULL for a label that is removed.}
      - {name: row_count, description: The rows that make this move.}
      - {name: flipped_rows, description: Those that go from 0 to 1 or from 1 to 0.}
      - {name: old_usable_rows, description: Those that were usable.}
      - {name: new_usable_rows, description: Those that would be.}
      - {name: first_example_id, description: The least prediction_id among them.}
      - {name: last_example_id, description: The greatest.}
      - {name: flip_share, description: "The share of the usable 0s, or of the usable 1s if greater, that flip or stop being usable."}
      - {name: old_positive_rate, description: The rate of the usable rows under the stored definition.}
      - {name: new_positive_rate, description: That under the declared one.}
      - {name: rate_change, description: The new rate less the old.}
      - {name: problem, description: "Why the label cannot be compared, if so."}
