// Runs every `console` block of the manual. The blocks of one page share a shell and an empty folder.
// A line that begins "$ " is a command, and "> " continues it. In the output, "…" stands for anything.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { cliPath, lacks, repoRoot, tempFolder } from "#support";

const pages = [
  "README.md",
  ...readdirSync(join(repoRoot, "docs"), { recursive: true }).map((name) => `docs/${name}`),
].filter((page) => page.endsWith(".md"));
const read = (page) => readFileSync(join(repoRoot, page), "utf8");
const SEPARATOR = "\0next\0";

function stepsOf(page) {
  return [...read(page).matchAll(/^```console\n(.*?)^```/gms)].flatMap(([, block]) =>
    [...block.matchAll(/^\$ (.*(?:\n>(?: .*)?$)*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, command, shown]) => ({
      command: command.replace(/\n> ?/g, "\n"),
      shown: shown.trim(),
    })),
  );
}

function patternOf(shown) {
  const literal = shown.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^${literal.replace(/\n?^ *…$\n?/gm, "[^]*").replaceAll("…", ".*")}$`);
}

/** A page names the outside programs that it needs in comments such as `<!-- needs: bwrap --version -->`. */
const cannotRun = (page) =>
  [...read(page).matchAll(/<!-- needs: (.*?) -->/g)].some(([, probe]) => lacks(...probe.split(" ")));

describe.each(pages.filter((page) => stepsOf(page).length > 0))("%s", (page) => {
  it.skipIf(cannotRun(page))("shows what really happens", () => {
    const bin = tempFolder();
    for (const name of ["counterfoil", "assurance-spec"])
      symlinkSync(join(dirname(cliPath), `${name}.js`), join(bin, name));
    const home = tempFolder({
      ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
    });
    const env = {
      ...process.env,
      PATH: `${bin}:${process.env.PATH}`,
      HOME: home,
      EXAMPLES: join(repoRoot, "examples"),
    };
    const steps = stepsOf(page);
    const script = steps.map(({ command }) => `(exit $last); ${command}\nlast=$?; printf '\\0next\\0'`).join("\n");
    const { stdout } = spawnSync("bash", ["-c", `exec 2>&1; last=0\n${script}`], {
      cwd: tempFolder(),
      env,
      encoding: "utf8",
    });
    const outputs = stdout.split(SEPARATOR);
    for (const [index, { command, shown }] of steps.entries()) {
      expect.soft(outputs[index]?.replace(/ +$/gm, "").trim(), `$ ${command}`).toMatch(patternOf(shown));
    }
  });
});

it.each(pages)("%s links only to what exists", (page) => {
  const targets = [...read(page).matchAll(/\]\((?!\w+:|#)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(repoRoot, dirname(page), target)))).toEqual([]);
});
