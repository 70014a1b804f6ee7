import { join } from "node:path";
import { cli, compare, memory, NODE_START, shell, time } from "../harness.mjs";
import { buildTree, clearCache, EDIT_ONE_FILE } from "../trees.mjs";

const twice = (script) => shell(`${script}; ${script}`);
const GIGABYTE = ["head", "-c", "1000000000", "/dev/zero"];
const PIPE_THROUGH =
  'require("child_process").spawn(process.argv[1], process.argv.slice(2)).stdout.pipe(process.stdout)';

export default function (scratch) {
  const out = ["--out", join(scratch, "receipts")];
  const small = buildTree(join(scratch, "small"), 10);
  compare("run on 10 files / node -e", { argv: cli("run", ...out, ...EDIT_ONE_FILE), cwd: small }, NODE_START, {
    atMost: 2.75,
  });

  const noisy = { argv: cli("run", ...out, "--", ...GIGABYTE), cwd: small };
  const piped = { argv: [process.execPath, "-e", PIPE_THROUGH, "--", ...GIGABYTE] };
  compare("run with 1 GB of output / Node piping it through", noisy, piped, { atMost: 3, runs: 3 });
  memory("run with 1 GB of output", noisy, { atMost: 200 });

  const cwd = buildTree(join(scratch, "big"), 100_000);
  const warm = { argv: cli("run", ...out, ...EDIT_ONE_FILE), cwd };
  const cold = { ...warm, before: clearCache };
  const hashAll = { argv: twice("find -type f -print0 | xargs -0 sha256sum"), cwd };
  compare("run on 100,000 files, no cache / find | xargs sha256sum, twice", cold, hashAll, { atMost: 0.4, runs: 7 });
  memory("run on 100,000 files, no cache", cold, { atMost: 200 });

  const identity = "-c user.name=Bench -c user.email=bench@example.com -c gc.auto=0";
  time({ argv: shell(`git init -q && git add -A && git ${identity} commit -qm tree && sync`), cwd });
  const gitStatus = { argv: twice("git status --porcelain"), cwd };
  compare("run on 100,000 files, warm / git status, twice", warm, gitStatus, { atMost: 1.75, runs: 11 });
  memory("run on 100,000 files, warm", warm, { atMost: 200 });

  time({ argv: cli("begin", ...out, "--declare", "package0"), cwd });
  compare("status on 100,000 files / a warm run", { argv: cli("status"), cwd }, warm, { atMost: 1, runs: 7 });
  const edit = { tool_name: "Edit", tool_input: { file_path: join(cwd, "package1/module0/file0.ts") } };
  const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "bench", cwd, ...edit });
  compare("before-tool hook on 100,000 files / node -e", { argv: cli("hook", "claude"), cwd, input }, NODE_START, {
    atMost: 2,
  });
}
