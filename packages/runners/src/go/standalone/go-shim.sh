# `go test` is read through its JSON events.
if [ -n "$COUNTERFOIL_REPORTS" ] && { [ "$1" = test ] || [ "$1 $3" = "-C test" ]; }; then
  exec "$COUNTERFOIL_NODE" "$COUNTERFOIL_SCRIPTS/go-test.mjs" "$real" "$@"
fi
if [ -n "$COUNTERFOIL_NO_LINT" ] && [ -n "$COUNTERFOIL_REPORTS" ] && [ "$1" = vet ]; then exit 0; fi
exec "$real" "$@"
