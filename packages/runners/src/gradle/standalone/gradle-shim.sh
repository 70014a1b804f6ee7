# Gradle takes a script of ours only as an argument.
reports=$COUNTERFOIL_REPORTS
unset COUNTERFOIL_REPORTS
[ -z "$reports" ] || set -- --init-script "$COUNTERFOIL_SCRIPTS/counterfoil.gradle" "-Dcounterfoil.reports=$reports" "$@"
exec "$real" "$@"
