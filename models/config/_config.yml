version: 2

# The tests here and in models/intermediate are for development: they run only with the var labelclock_development.
models:
  - name: labelclock__label_config
    description: One row for each step of each label, with its settings. A label without `given` has one step.
    columns:
      - name: config_index
        description: The key.
        data_tests:
          - unique: {config: {enabled: "{{ var('labelclock_development', false) }}"}}
      - {name: evaluation_index, description: The label. Its steps share it.}
      - {name: label_key, description: "A hash of all that the step's evidence depends on, apart from the ledgers' rows."}

  - name: labelclock__source_config
    description: One row for each label, feed, outcome type and range of time in which that type is looked for.
    data_tests:
      - labelclock.unique_key:
          arguments: {columns: [range_index, source_index, lower_type]}
          config: {enabled: "{{ var('labelclock_development', false) }}"}
    columns:
      - {name: range_index, description: "The label and its range: the window, the time before it, or the time of an event."}
      - {name: role, description: "outcome, prior, start, composite, or the strategy of an interruption."}
