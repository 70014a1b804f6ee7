- id: counterfoil-check
  name: Counterfoil check
  description: Judge what is staged by its scope and its tests. It builds Counterfoil on first use.
  entry: scripts/pre-commit.sh check --staged --base HEAD
  language: script
  pass_filenames: false
  always_run: true
  # Shows the REVIEW findings of a check that passes.
  verbose: true

- id: counterfoil-check-system
  name: Counterfoil check
  description: The same, with the counterfoil that is on PATH.
  entry: counterfoil check --staged --base HEAD
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
