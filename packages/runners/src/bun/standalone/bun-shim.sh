# `bun test` is read from its JUnit XML and from what it prints.
for argument do
  case $argument in
    test) [ -z "$COUNTERFOIL_REPORTS" ] || exec "$COUNTERFOIL_NODE" "$COUNTERFOIL_SCRIPTS/bun-test.mjs" "$real" "$@" ;;
    -*) continue ;;
  esac
  break
done
exec "$real" "$@"
