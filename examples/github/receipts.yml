# Copy to .github/workflows/. It checks the receipts that a pull request commits under receipts/.
#
# Set PACKAGE to what npm should install: a tarball's URL, or git+URL#COMMIT.
# Commit the .pub.pem file from `counterfoil keygen` as .github/counterfoil.pub.pem.
# Repository variables will not do, since a pull request from a fork gets none.
name: Receipts

on: pull_request

permissions:
  contents: read

jobs:
  receipts:
    runs-on: ubuntu-latest
    env:
      PACKAGE: git+https://github.com/YOUR_ORG/counterfoil#COMMIT
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 22

      # Before the checkout and outside it, so that the judged branch has no say in what runs.
      - name: Install Counterfoil
        run: npm install --global "$PACKAGE"

      # The branch itself: a receipt names the tree that it ended on, not the merge of that tree.
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Take the key from the base, so that the pull request cannot bring its own
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: git show "$BASE:.github/counterfoil.pub.pem" > "$RUNNER_TEMP/key.pub.pem"

      - name: Verify the receipts and annotate the pull request
        run: counterfoil report receipts --latest --against . --key "$RUNNER_TEMP/key.pub.pem" --format github

      # The step above has given the verdict; this one only has to leave a page.
      - name: Write the HTML report
        if: ${{ !cancelled() }}
        run: |
          counterfoil report receipts --latest --against . --key "$RUNNER_TEMP/key.pub.pem" --format html \
            > "$RUNNER_TEMP/report.html" || test -s "$RUNNER_TEMP/report.html"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: counterfoil-report
          path: ${{ runner.temp }}/report.html
