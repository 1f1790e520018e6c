# Copy to .github/workflows/. It needs a `ci` target with a schema of its own, and `labelclock_ledgers` in dbt_project.yml.
name: Review labels
on: pull_request
permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      DBT_TARGET: ci
      DBT_ENV_SECRET_PASSWORD: ${{ secrets.CI_PASSWORD }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: {python-version: "3.15"}
      - run: pip install dbt-postgres
      - run: dbt deps
      - run: >-
          dbt build --select +labelclock__labels +labelclock__label_diff
          --vars '{labelclock_max_flip_share: 0.01}'
      - if: always()
        run: dbt show --quiet --limit 100 --inline "select * from {{ ref('labelclock__label_diff') }}"
