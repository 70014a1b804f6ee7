# Judges each pull request by its scope and its tests. Make the job "check" a required status check.
# To accept the warnings on a pull request, a maintainer adds the label "counterfoil-reviewed".
name: Counterfoil

on:
  # Never pull_request_target: that would give a fork's tests your secrets.
  pull_request:
    types: [opened, synchronize, reopened, labeled]
  merge_group:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      # Install the toolchain and the dependencies here, as your test job does.

      - uses: YOUR_ORG/counterfoil@COMMIT
