# Judges each pull request by its scope and its tests. Make the job "counterfoil" a required status check.
# A maintainer accepts its findings with an approving review, or with the label "counterfoil-reviewed".
name: Counterfoil

on:
  # Never pull_request_target: that would give a fork's tests your secrets.
  pull_request:
    # A change of base is an edit, and a pass against the old base must not count for the new one.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read
  # To see who approved which commit.
  pull-requests: read
  actions: read

jobs:
  counterfoil:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      # Install the toolchain and the dependencies here, as your test job does.

      - uses: YOUR_ORG/counterfoil@COMMIT
