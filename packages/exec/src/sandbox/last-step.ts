// The last of a sandbox's wrappers. It alone sees the files that the command will see.
import { COMMANDS_STDERR, LIFELINE } from "./sandbox.js";

export const STARTED = "started";

/** Says `STARTED`, or the code of the error that stands in the way. A shell would add PWD to any environment. */
export function lastStep(namesFolder: boolean): string[] {
  const script = `say() { echo "$1" >&${LIFELINE}; [ "$1" = ${STARTED} ] || exit; }
case $0 in
  */*) [ -e "$0" ] || say ENOENT; [ -f "$0" ] && [ -x "$0" ] || say EACCES ;;
  *) command -v -- "$0" >/dev/null || say ENOENT ;;
esac
say ${STARTED}
unset OLDPWD ${namesFolder ? "" : "PWD"}
exec "$0" "$@" 2>&${COMMANDS_STDERR} ${COMMANDS_STDERR}>&- ${LIFELINE}>&-`;
  return ["/bin/sh", "-c", script];
}
