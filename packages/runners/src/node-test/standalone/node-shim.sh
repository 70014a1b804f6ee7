if [ -z "$COUNTERFOIL_REPORTS" ]; then exec "$real" "$@"; fi
# A script that sets NODE_OPTIONS for itself would otherwise drop our hooks.
case $NODE_OPTIONS in
  *node-preload.cjs*) ;;
  *) export NODE_OPTIONS="$NODE_OPTIONS --require=\"$COUNTERFOIL_SCRIPTS/node-preload.cjs\"" ;;
esac

# `node --test` gains our reporter. What follows the name of a script is that script's, as in `node c8 node --test`.
testing= reporters=0 destinations=0 previous=
for argument do
  case $argument in
    --) break ;;
    --test) testing=yes ;;
    --test-reporter | --test-reporter=*) reporters=$((reporters + 1)) ;;
    --test-reporter-destination | --test-reporter-destination=*) destinations=$((destinations + 1)) ;;
    -*) ;;
    *)
      case $previous in
        *=*) break ;;
        -[rC] | --require | --import | --*loader | --conditions | --env-file* | --disable-warning | --test-* | --*-config-file) ;;
        *) break ;;
      esac
      ;;
  esac
  previous=$argument
done
case $NODE_OPTIONS in *--test-reporter-destination*) destinations=1 ;; esac
if [ -z "$testing" ]; then exec "$real" "$@"; fi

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
