learning_under_drift:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: learning_under_drift.duckdb
