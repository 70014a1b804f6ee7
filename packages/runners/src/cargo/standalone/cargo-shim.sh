# `cargo test` is read from what it prints, since stable Rust has no other report.
for argument do
  case $argument in
    test | t) [ -z "$COUNTERFOIL_REPORTS" ] || exec "$COUNTERFOIL_NODE" "$COUNTERFOIL_SCRIPTS/cargo-test.mjs" "$real" "$@" ;;
    nextest)
      case " $* " in *" nextest run "* | *" nextest r "*)
        [ -z "$COUNTERFOIL_REPORTS" ] || exec "$COUNTERFOIL_NODE" "$COUNTERFOIL_SCRIPTS/nextest-run.mjs" "$real" "$@" ;;
      esac
      ;;
    clippy | fmt) [ -z "$COUNTERFOIL_MUTANTS" ] || exit 0 ;;
    +* | -*) continue ;;
  esac
  break
done
exec "$real" "$@"
