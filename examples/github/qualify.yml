# Copy to .github/workflows/. It qualifies the corpus in corpus/ on four machines, then joins their receipts.
#
# Set PACKAGE to what npm should install: a tarball's URL, or git+URL#COMMIT.
# A repository variable will not do, since a pull request from a fork gets none.
name: Qualify

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  PACKAGE: git+https://github.com/YOUR_ORG/counterfoil#COMMIT

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm install --global "$PACKAGE"

      # A repository task needs its base commit. Install that repository's dependencies after this step.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Qualify this shard
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          counterfoil qualify --root corpus --all --shard "$SHARD" \
            --out "$RUNNER_TEMP/shard/latest" --receipts "$RUNNER_TEMP/shard/ledger"

      # A shard may hold no task.
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard
          if-no-files-found: ignore
          overwrite: true

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm install --global "$PACKAGE"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards

      - name: Require one current, qualifying receipt for each task
        run: counterfoil corpus merge --root corpus --out "$RUNNER_TEMP/qualifications" "$RUNNER_TEMP/shards"

      - uses: actions/upload-artifact@v6
        with:
          name: qualifications
          path: ${{ runner.temp }}/qualifications
