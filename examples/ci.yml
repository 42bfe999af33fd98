# For GitHub Actions: save as .github/workflows/test.yml
name: test
on: [push, pull_request]

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Downloaded ROMs, and what `zxemu compile` makes below.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/zxemu
          key: zxemu-${{ runner.os }}-${{ runner.arch }}-${{ github.run_id }}
          restore-keys: zxemu-${{ runner.os }}-${{ runner.arch }}-
      - run: sudo apt-get update && sudo apt-get install -y pasmo sdcc lcov
      - run: pip install ./zxemu-*.whl pytest pytest-xdist  # or git+URL, for a zxemu repository
      # For a baseline CPU, so that the cache serves every runner. Name the models that you test.
      - run: zxemu compile --baseline --model 48k
      - run: pytest -n auto --junitxml=results.xml --zx-lcov=lcov.info
      - run: genhtml lcov.info -o coverage
      - uses: actions/upload-artifact@v4
        with:
          name: coverage
          path: coverage
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: zx-artefacts
          path: zx-artefacts
