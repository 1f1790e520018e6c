# Copy to .github/workflows/. Any scheduler can run the same commands.
name: Load labels
on:
  schedule: [{cron: "17 3 * * *"}]
  workflow_dispatch:
permissions:
  contents: read
concurrency: labelclock-load

jobs:
  load:
    runs-on: ubuntu-latest
    env:
      DBT_TARGET: prod
      DBT_ENV_SECRET_PASSWORD: ${{ secrets.PROD_PASSWORD }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: {python-version: "3.15"}
      - run: pip install dbt-postgres
      - run: dbt deps
      - run: dbt build --select +package:labelclock || dbt retry
