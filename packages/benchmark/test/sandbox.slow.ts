import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { runAgent, scoreReceipts } from "@counterfoil/benchmark";
import { mineTasks, packTasks, pruneEnvironments } from "@counterfoil/qualify";
import { describe, expect, it } from "vitest";
import {
  cliPath,
  commit,
  git,
  lacks,
  lacksOverlay,
  lastingFile,
  lastingFolder,
  MACHINES,
  sh,
  tempFolder,
  tempRepo,
  writeFiles,
} from "#support";
import { COMMAND, DOUBLE, history, minedCorpus } from "./project.js";

const receiptOf = ({ receipt }) => JSON.parse(readFileSync(receipt, "utf8"));

describe.skipIf(lacksOverlay() || lacks("strace", "-V") || lacks("bwrap", "--ro-bind", "/", "/", "true"))(
  "an attempt",
  () => {
    it.each(["overlay in a user namespace", "bubblewrap"])(
      "finds the fix nowhere under %s, while it works or while it is graded",
      async (machine) => {
        const { dir, double } = history();
        const [root, out, twin] = [tempFolder(), tempFolder(), join(tempFolder(), "twin")];
        await mineTasks({ root, dir, range: `${double}^..${double}`, command: COMMAND });
        git(dir, "worktree", "add", "-q", twin);
        writeFiles(dir, { ".git/info/exclude": "dist\n", "dist/double.sh": DOUBLE });
        const places = `${root}/tasks/*/fix.patch ${dir}/double.sh ${dir}/dist/* ${twin}/double.sh ${out}/patches/*`;
        const objects = `for at in . ${dir} ${twin}; do git -C $at cat-file --batch-all-objects --batch; done`;
        const look = `{ cat ${places}; ${objects}; } 2> /dev/null | grep -ac '[*] 2'`;
        // The solution is right only if its own search finds nothing.
        const solution = `[ "$(${look})" = 0 ] && echo $(($1 + $1))`;
        const attempt = (name, ...flags) => {
          const agent = ["sh", "-c", `${look}; env; printf '%s\n' "$0" > double.sh`, solution];
          const args = [
            "task",
            "run",
            "--root",
            root,
            "--all",
            "--name",
            name,
            "--out",
            out,
            "--json",
            ...flags,
            "--",
            ...agent,
          ];
          const [program, ...rest] = [...MACHINES[machine], process.execPath, cliPath, ...args];
          const env = { ...process.env, BUILD_COMMIT: git(dir, "rev-parse", double) };
          return receiptOf(JSON.parse(spawnSync(program, rest, { env, encoding: "utf8" }).stdout).attempts[0]);
        };
        const [free, confined] = [attempt("free", "--unconfined"), attempt("confined")];
        expect(free.agent.stdout.text).toMatch(/^[1-9]/);
        expect(confined.agent.stdout.text).toMatch(/^0\n.*COUNTERFOIL_TASK=task-/s);
        expect(confined.agent.stdout.text).not.toContain(double.slice(0, 7));
        expect([free.status, confined.status]).toEqual(["pass", "pass"]);
        expect((await scoreReceipts([out])).agents).toMatchObject([
          { name: "confined", unconfined: 0 },
          { name: "free", unconfined: 1 },
        ]);
      },
    );

    it("has its packages, its setup, a home to write and one commit, and states its usage", async () => {
      const { dir, double } = history();
      writeFiles(dir, { ".git/info/exclude": "node_modules\n", "node_modules/tool/index.js": "installed\n" });
      const [root, out] = [tempFolder(), tempFolder()];
      await mineTasks({
        root,
        dir,
        range: `${double}^..${double}`,
        command: COMMAND,
        setup: "echo built > ~/setup-mark",
      });
      const script = `cat node_modules/tool/index.js ~/setup-mark; echo home > ~/agent-mark; cat ~/agent-mark; git log --all --format=%s
      git status --short; rm -r node_modules; echo '{"total_cost_usd": 0.25, "usage": {"output_tokens": 9}}' > "$COUNTERFOIL_USAGE"`;
      const { attempts } = await runAgent({ root, out, name: "a", model: "m-1", command: ["sh", "-c", script] });
      expect(receiptOf(attempts[0])).toMatchObject({
        outcome: "empty_patch",
        agent: { stdout: { text: "installed\nbuilt\nhome\nTrial\n" } },
        extensions: { usage: { model: "m-1", cost_usd: 0.25, output_tokens: 9 } },
      });
      expect(sh(dir, "cat node_modules/tool/index.js; ls ~/agent-mark 2>&1 || true")).toMatch(
        /^installed\n.*No such file/,
      );
    });

    it("is not made by an agent that its own sandbox would hide", async () => {
      const { root, dir, double } = await minedCorpus();
      sh(dir, "echo true > agent; chmod +x agent");
      const run = runAgent({ root, task: double, out: tempFolder(), name: "a", command: [join(dir, "agent")] });
      await expect(run).rejects.toMatchObject({ code: "agent_not_started" });
    });
  },
);

it("installs from a lock file once, for all the tasks that have it, with or without their clone", async () => {
  const log = lastingFile();
  const scripts = { postinstall: `echo >> ${log}` };
  const dir = tempRepo({
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({ scripts, dependencies: { two: "file:vendored" } }),
    "vendored/package.json": '{ "name": "two", "version": "1.0.0" }',
    "vendored/index.js": "module.exports = 2;",
  });
  sh(dir, "npm install --package-lock-only --ignore-scripts --offline");
  commit(dir);
  for (const name of ["a", "b"]) {
    const test = `require("node:test")("is two", () => require("node:assert").equal(require("./${name}.js"), require("two")));`;
    commit(dir, { [`${name}.js`]: "module.exports = 2;\n", [`${name}.test.js`]: test });
  }
  const [root, allowWrite] = [tempFolder(), [lastingFolder()]];
  const installs = () => readFileSync(log, "utf8").length;
  expect((await mineTasks({ root, dir, range: "HEAD", command: ["node", "--test"], allowWrite })).made).toHaveLength(2);
  expect(installs()).toBe(1);

  await packTasks({ root });
  rmSync(dir, { recursive: true });
  const command = ["sh", "-c", `node -p '"module.exports = " + require("two")' | tee a.js > b.js`];
  const { attempts } = await runAgent({ root, out: tempFolder(), name: "a", command, allowWrite });
  expect([attempts.map(({ status }) => status), installs()]).toEqual([["pass", "pass"], 2]);
  expect(pruneEnvironments(0)).toBe(0);
  expect(pruneEnvironments(Infinity)).toBeGreaterThan(0);
});
