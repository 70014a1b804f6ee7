# A script that sets PYTHONPATH for itself would otherwise drop our hook.
case ":$PYTHONPATH:" in
  *":$COUNTERFOIL_PYTHON_PATH:"*) ;;
  *) export PYTHONPATH="$COUNTERFOIL_PYTHON_PATH${PYTHONPATH:+:$PYTHONPATH}" ;;
esac
exec "$real" "$@"
