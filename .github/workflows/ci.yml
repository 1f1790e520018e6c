name: CI
on:
  pull_request:
  push: {branches: [main]}
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with: {python-version-file: .python-version}
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
