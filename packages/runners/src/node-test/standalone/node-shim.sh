# `node --test` gains our reporter.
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
if [ -z "$testing" ] || [ -z "$COUNTERFOIL_REPORTS" ]; then exec "$real" "$@"; fi

# Node pairs reporters with destinations by position, and implies stdout only for a lone reporter.
case $NODE_OPTIONS in
  *--test-reporter*) [ $destinations -gt 0 ] || export NODE_OPTIONS="$NODE_OPTIONS --test-reporter-destination=stdout" ;;
  *)
    [ $reporters -gt 0 ] || set -- --test-reporter=spec "$@"
    [ $destinations -gt 0 ] || set -- --test-reporter-destination=stdout "$@"
    ;;
esac
# A runner that one of the tests starts is not part of the suite.
export COUNTERFOIL_NODE_REPORTS="$COUNTERFOIL_REPORTS"
unset COUNTERFOIL_REPORTS
exec "$real" "--test-reporter=$COUNTERFOIL_NODE_REPORTER" --test-reporter-destination=stdout "$@"
