#!/bin/sh
# pre-commit's entry: builds Counterfoil in pre-commit's own clone if need be, and runs it where the commit is made.
# Its "node" language cannot install us, since it takes all that "npm pack" prints for the tarball's name.
INIT_CWD=$PWD exec node "$(dirname "$0")/bootstrap.mjs" start "$@"
