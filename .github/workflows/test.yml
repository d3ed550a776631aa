# The README's two commands, on each system that students have.
name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the tests read students' folders from the released commits
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install uv && uv run lecturelib --copy-only # else JupyterLab would wait for ever
      - run: uv run pytest
