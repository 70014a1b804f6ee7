#!/bin/sh
# Makes the git repository that three of these tasks stand on. With a fixed author and date, its commit has a fixed id.
set -e
cd "$(dirname "$0")"
[ ! -d repository ] || exit 0
cp -R project repository
cd repository
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Counterfoil GIT_AUTHOR_EMAIL=counterfoil@example.com GIT_AUTHOR_DATE='2026-01-01T00:00:00Z'
export GIT_COMMITTER_NAME="$GIT_AUTHOR_NAME" GIT_COMMITTER_EMAIL="$GIT_AUTHOR_EMAIL" GIT_COMMITTER_DATE="$GIT_AUTHOR_DATE"
git init -q -b main --object-format=sha1
git -c core.fileMode=false add .
git commit -qm "Start the example project"
