# Copy to .github/workflows/. It checks the receipts that a pull request commits under receipts/.
#
# Set two repository variables, which a pull request cannot change:
#   COUNTERFOIL_PACKAGE     what npm should install: a tarball's URL, or git+URL#COMMIT
#   COUNTERFOIL_PUBLIC_KEY  the text of the .pub.pem file from `counterfoil keygen`
name: Receipts

on: pull_request

permissions:
  contents: read

jobs:
  receipts:
    runs-on: ubuntu-latest
    env:
      PACKAGE: ${{ vars.COUNTERFOIL_PACKAGE }}
      PUBLIC_KEY: ${{ vars.COUNTERFOIL_PUBLIC_KEY }}
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      # Before the checkout and outside it, so that the judged branch has no say in what runs.
      - name: Install Counterfoil
        run: |
          npm install --global "$PACKAGE"
          printf '%s\n' "$PUBLIC_KEY" > "$RUNNER_TEMP/key.pub.pem"

      # The branch itself: a receipt names the tree that it ended on, not the merge of that tree.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          persist-credentials: false

      - name: Verify the receipts and annotate the pull request
        run: counterfoil report receipts --latest --against . --key "$RUNNER_TEMP/key.pub.pem" --format github

      # The step above has given the verdict; this one only has to leave a page.
      - name: Write the HTML report
        if: ${{ !cancelled() }}
        run: |
          counterfoil report receipts --latest --against . --key "$RUNNER_TEMP/key.pub.pem" --format html \
            > "$RUNNER_TEMP/report.html" || test -s "$RUNNER_TEMP/report.html"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: counterfoil-report
          path: ${{ runner.temp }}/report.html
