# A logger that the command names takes the place of the one that our variable asks for.
if [ "$1" = test ] && [ -n "$VSTestLogger" ]; then
  case " $* " in
    *" trx"[\;\ ]* | *[=:]trx[\;\ ]*) ;;
    *" --logger"[\ =:]* | *" -l"[\ =:]*) shift; set -- test --logger trx "$@" ;;
  esac
fi
exec "$real" "$@"
