name: Counterfoil check
description: Judge a pull request by its scope and by its tests before and after, and annotate the lines.

inputs:
  working-directory:
    description: The project's folder, from the top of the repository.
    default: .
  label:
    description: Adding this label to a pull request accepts its findings, as an approving review does.
    default: counterfoil-reviewed
  base:
    description: What to compare with, in place of the event's own base.
    default: ""
  token:
    description: Reads the pull request's reviews and labels. The tests never get it.
    default: ${{ github.token }}
  rerun:
    description: For a workflow that a review starts. Checks nothing, and has the workflow in this file run again.
    default: ""

outputs:
  status:
    description: The receipt's status, or "error" if there is no verdict.
    value: ${{ steps.check.outputs.status }}
  receipts:
    description: The folder that holds the receipt, for a later step to upload.
    value: ${{ steps.check.outputs.receipts }}

runs:
  using: composite
  steps:
    # From this Action's own source and lockfile, so the judged branch has no say in what runs.
    - name: Build Counterfoil
      if: inputs.rerun == ''
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/bootstrap.mjs" start --version

    # Ubuntu forbids the user namespaces that the sandbox is made of. The runner is thrown away after the job.
    - name: Allow the sandbox
      if: inputs.rerun == '' && runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: sudo -n sysctl -qw kernel.apparmor_restrict_unprivileged_userns=0 || true

    - name: Run the check again
      if: inputs.rerun != ''
      shell: bash
      env:
        COUNTERFOIL_TOKEN: ${{ inputs.token }}
        COUNTERFOIL_RERUN: ${{ inputs.rerun }}
      run: node "$GITHUB_ACTION_PATH/scripts/action/rerun.mjs"

    - name: Read the approvals
      id: approvals
      if: inputs.rerun == ''
      shell: bash
      env:
        COUNTERFOIL_TOKEN: ${{ inputs.token }}
        COUNTERFOIL_LABEL: ${{ inputs.label }}
      run: node "$GITHUB_ACTION_PATH/scripts/action/approvals.mjs"

    - name: Check the change
      id: check
      if: inputs.rerun == ''
      shell: bash
      env:
        COUNTERFOIL_DIR: ${{ inputs.working-directory }}
        COUNTERFOIL_LABEL: ${{ inputs.label }}
        COUNTERFOIL_APPROVALS: ${{ steps.approvals.outputs.list }}
        COUNTERFOIL_BASE: ${{ inputs.base }}
      run: node "$GITHUB_ACTION_PATH/scripts/action/run.mjs"
