import { beginWork } from "@counterfoil/run";
import { defineCommand, EXIT } from "../../frame/command.js";
import { WATCH_FLAGS, watchOptions } from "../watch/watch-flags.js";

export default defineCommand({
  flags: WATCH_FLAGS,
  example: 'begin --task "fix the auth bug" --declare app/auth.py --undoable',
  async run({ flags }) {
    const work = await beginWork(await watchOptions(flags));
    if (work.ok) {
      const line = `watching ${work.dir}; "counterfoil status" gives the verdict so far, and "counterfoil end" the receipt`;
      return { exit: EXIT.ok, json: work, stderr: [line] };
    }
    const open = `${work.task && `"${work.task}", `}begun at ${work.started_at}`;
    const message = `work is already open on ${work.dir}: ${open}; close it with "counterfoil end"`;
    return {
      exit: EXIT.fail,
      json: { ...work, code: "already_begun", message },
      stderr: [`counterfoil begin: ${message}`],
    };
  },
});
