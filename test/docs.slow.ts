// Runs every `console` block of the manual. CONTRIBUTING.md says how to write one.
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { cliPath, lacks, repoRoot, tempFolder } from "#support";
import { manualPages, parsePage } from "./support/manual.js";

/** Such a pipeline has the exit code of its filter. */
const FILTERED = /\| *(head|tail|grep)\b[^|]*$/;

/** On a busy machine, a check runs long enough to say how far it is. */
const PROGRESS = /^(found (error|warning): .*|.* so far\))\n/gm;

/** A command must exit with 0, or with 1 if it shows [FAIL], unless its last line is "(exit code N)". */
function stepsOfBlock(block) {
  return [...block.matchAll(/^\$ (.*(?:\n>(?: .*)?$)*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, command, output]) => {
    const [, shown, stated] = /^([\s\S]*?)(?:\(exit code (\d+)\))?$/.exec(output.trim());
    return {
      command: command.replace(/\n> ?/g, "\n"),
      shown: shown.trim(),
      exit: Number(stated ?? (/^\[FAIL\]/m.test(shown) && !FILTERED.test(command) ? 1 : 0)),
    };
  });
}

const comments = (kind, html) =>
  [...html.matchAll(new RegExp(`<!-- ${kind}:\\s(.*?)\\s-->`, "gs"))].map(([, text]) => text);

const stepsOf = (page) =>
  parsePage(page).flatMap(({ type, info, content }) => {
    if (type === "html_block")
      return comments("setup", content).map((command) => ({ command: `{ ${command}\n}`, shown: "…", exit: 0 }));
    return type === "fence" && info === "console" ? stepsOfBlock(content) : [];
  });

const cannotRun = (page) =>
  parsePage(page)
    .flatMap(({ type, content }) => (type === "html_block" ? comments("needs", content) : []))
    .some((probe) => lacks(...probe.split(" ")));

function patternOf(shown) {
  const literal = shown.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^${literal.replace(/\n?^ *…$\n?/gm, "[^]*").replaceAll("…", ".*")}$`);
}

/** Runs the commands in one shell, in an empty folder. */
function runInShell(commands) {
  const bin = tempFolder();
  for (const name of ["counterfoil", "assurance-spec"])
    symlinkSync(join(dirname(cliPath), `${name}.js`), join(bin, name));
  const home = tempFolder({
    ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
  });
  const env = { ...process.env, PATH: `${bin}:${process.env.PATH}`, HOME: home, EXAMPLES: join(repoRoot, "examples") };
  const script = commands.map((command) => `(exit $last); ${command}\nlast=$?; printf '\\0%d\\0' $last`).join("\n");
  const { stdout } = spawnSync("bash", ["-c", `exec 2>&1; last=0\n${script}`], {
    cwd: tempFolder(),
    env,
    encoding: "utf8",
  });
  return [...stdout.matchAll(/([^\0]*)\0(\d+)\0/g)].map(([, output, exit]) => ({
    output: output.replace(PROGRESS, "").replace(/ +$/gm, "").trim(),
    exit: Number(exit),
  }));
}

describe.each(manualPages.filter((page) => stepsOf(page).length > 0))("%s", (page) => {
  it.skipIf(cannotRun(page))("shows what really happens", () => {
    const steps = stepsOf(page);
    const results = runInShell(steps.map(({ command }) => command));
    for (const [index, { command, shown, exit }] of steps.entries()) {
      expect.soft(results[index]?.output, `$ ${command}`).toMatch(patternOf(shown));
      expect.soft(results[index]?.exit, `the exit code of $ ${command}`).toBe(exit);
    }
  });
});
