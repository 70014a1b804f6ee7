#!/bin/sh
# Stands first on PATH as `node`, so that `node --test` gains our reporter however it was started.
node=${COUNTERFOIL_NODE:-$(PATH=${PATH##*"${0%/*}:"} command -v node)} || { echo "node: not found" >&2; exit 127; }
unset COUNTERFOIL_NODE

testing= reporters=0 destinations=0
for argument do
  case $argument in
    --) break ;;
    --test) testing=yes ;;
    --test-reporter | --test-reporter=*) reporters=$((reporters + 1)) ;;
    --test-reporter-destination | --test-reporter-destination=*) destinations=$((destinations + 1)) ;;
  esac
done
case $NODE_OPTIONS in *--test-reporter-destination*) destinations=1 ;; esac
if [ -z "$testing" ] || [ -z "$COUNTERFOIL_REPORTS" ]; then exec "$node" "$@"; fi

# Node pairs reporters with destinations by position, and implies stdout only for a lone reporter.
case $NODE_OPTIONS in
  *--test-reporter*) [ $destinations -gt 0 ] || export NODE_OPTIONS="$NODE_OPTIONS --test-reporter-destination=stdout" ;;
  *)
    [ $reporters -gt 0 ] || set -- --test-reporter=spec "$@"
    [ $destinations -gt 0 ] || set -- --test-reporter-destination=stdout "$@"
    ;;
esac
report=$COUNTERFOIL_REPORTS/node-$$.json
# A runner that one of the tests starts is not part of the suite.
unset COUNTERFOIL_REPORTS
exec "$node" "--test-reporter=$COUNTERFOIL_NODE_REPORTER" "--test-reporter-destination=$report" "$@"
