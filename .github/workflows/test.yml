name: test
on:
  push:
    branches: [main]
    tags: ["*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  ZXEMU_OFFLINE: "1" # so the tests that need other people's files skip

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -e '.[dev]'
      - run: ruff check && ruff format --check && lint-imports --no-cache
      - run: mypy && mypy --platform win32 && mypy --platform darwin

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install a display, and the tools that tests compare with
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb xdotool xclip x11-xkb-utils pasmo fuse-emulator-utils zmakebas cpmtools
      - run: pip install -e '.[test]'
      - run: pytest -n auto

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip wheel --no-deps --wheel-dir dist .
        env:
          ZXEMU_PRECOMPILE: "1"
      - run: pip install dist/zxemu-*.whl
      - name: Run the demo from the wheel, which must compile nothing
        working-directory: ${{ runner.temp }}
        env:
          ZXEMU_CACHE: compiled
        run: |
          zxemu run demo --headless --seconds 3 --record demo.wav --screenshot demo.png
          test -z "$(find . -path './compiled/*.bin')"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/zxemu-*.whl
          if-no-files-found: error
