# Add this job to .gitlab-ci.yml. It judges each merge request by its scope and its tests.
#
# Set the CI/CD variable COUNTERFOIL_PACKAGE to what npm should install: a tarball's URL, or git+URL#COMMIT.
counterfoil:
  # Any image with git, Node 20.19 or later, and your project's toolchain.
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    # Outside the checkout, so that the judged branch has no say in what is installed.
    - (cd / && npm install --global "${COUNTERFOIL_PACKAGE:?set it in the CI/CD variables}")
    # Install your project's dependencies here, as your test job does.
  script:
    # The rules come from the target branch as it is now.
    - git fetch --quiet origin "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - counterfoil check --base FETCH_HEAD --head "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}" --strict --out counterfoil-receipts
  after_script:
    - counterfoil report counterfoil-receipts --format junit > counterfoil.xml || test -s counterfoil.xml
  artifacts:
    when: always
    paths: [counterfoil-receipts]
    reports:
      junit: counterfoil.xml
