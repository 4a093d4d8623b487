name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      DONEWHEN_NO_SKIP: ${{ matrix.os == 'ubuntu-latest' && '1' || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - uses: actions/setup-go@v6
        with:
          go-version: "1.27"
          cache: false
      - name: Install the tools whose output the tests read
        run: |
          python -m pip install pytest ruff mypy
          go install github.com/rhysd/actionlint/cmd/actionlint@latest
          rustup component add clippy
      - name: Install a terminal for interactive Claude Code
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y tmux
      - run: npm ci
      - name: Test, with a display for VS Code
        if: runner.os == 'Linux'
        run: xvfb-run -a npm test
      - name: Test, without the editor
        if: runner.os == 'macOS'
        run: npm test
      # Most tests script their makers for a POSIX shell.
      - name: Test what needs no shell, and run the sample and the brake test
        if: runner.os == 'Windows'
        run: |
          npm run lint
          npm run types
          npx vitest run test/core/config test/core/model test/core/store test/core/process/shell.test.js test/webview
          npm start
          node dist/cli.js brake-test
