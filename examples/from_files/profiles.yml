from_files:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: from_files.duckdb
