# Has the check of a pull request run again when a review approves it, or takes that back.
# It checks nothing itself, so do not make it a required status check.
name: Counterfoil review

on:
  pull_request_review:
    types: [submitted, dismissed]

permissions:
  actions: write

jobs:
  counterfoil-rerun:
    runs-on: ubuntu-latest
    steps:
      - uses: YOUR_ORG/counterfoil@COMMIT
        with:
          rerun: counterfoil.yml
