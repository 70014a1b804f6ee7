// The GitHub Action's one step: check the event's change, annotate its lines, and write the job summary.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { planCheck } from "./event.mjs";

const CLI = fileURLToPath(new URL("../../packages/cli/dist/bin/counterfoil.js", import.meta.url));
/** With these, the judged tests could write the summary, steer later steps, or use the runner's own tokens. */
const WITHHELD = /^(GITHUB_(STEP_SUMMARY|OUTPUT|ENV|PATH|STATE|TOKEN)|ACTIONS_.*|COUNTERFOIL_(DIR|LABEL|BASE))$/;

const { env } = process;
const folder = env.COUNTERFOIL_DIR || ".";
const cwd = resolve(folder);
const receipts = mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), "counterfoil-receipts-"));
const git = (...args) => spawnSync("git", args, { cwd, encoding: "utf8" }).stdout?.trim();
const append = (path, text) => path && appendFileSync(path, text);
const say = (level, text) =>
  console.log(`::${level} title=Counterfoil::${text.replace(/[%\r\n]/g, encodeURIComponent)}`);

function finish(status, exitCode) {
  append(env.GITHUB_OUTPUT, `status=${status}\nreceipts=${receipts}\n`);
  process.exitCode = exitCode;
}

function giveUp(message) {
  say("error", `no verdict: ${message}`);
  append(env.GITHUB_STEP_SUMMARY, "## Counterfoil: no verdict\n\nThe change was not checked. The log says why.\n");
  finish("error", 1);
}

function check({ base, head, accepted }) {
  if (git("rev-parse", "--is-shallow-repository") === "true") {
    const commits = [base, head].filter((revision) => /^[0-9a-f]{40,64}$/.test(revision));
    git("fetch", "--quiet", "--no-tags", "--unshallow", "origin", ...commits);
  }
  const flags = [`--base=${base}`, `--head=${head}`, accepted ? "--no-strict" : "--strict"];
  const token = randomUUID();
  // Whatever the tests print must not be taken for a workflow command.
  console.log(`::stop-commands::${token}`);
  const { status, stdout } = spawnSync(process.execPath, [CLI, "check", ...flags, "--out", receipts, "--json"], {
    cwd,
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name))),
    stdio: ["ignore", "pipe", 1],
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  console.log(`\n::${token}::`);
  return { exitCode: status ?? 1, result: JSON.parse(stdout || "{}") };
}

/** Receipts name files from the project's folder, and GitHub from the repository's top. */
function annotate() {
  const prefix = (git("rev-parse", "--show-prefix") ?? "").replace(/[%:,\r\n]/g, encodeURIComponent);
  const options = { cwd, encoding: "utf8", stdio: ["ignore", "pipe", 1] };
  const { status, stdout } = spawnSync(process.execPath, [CLI, "report", receipts, "--format", "github"], options);
  console.log(
    stdout.replace(/^(::\w+ file=)([^,]*)/gm, (_, start, path) => start + posix.join(prefix, path)).trimEnd(),
  );
  return status ?? 1;
}

function main() {
  const event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, "utf8"));
  const plan = planCheck(env.GITHUB_EVENT_NAME, event, { label: env.COUNTERFOIL_LABEL, base: env.COUNTERFOIL_BASE });
  if (plan.refusal) return giveUp(plan.refusal);
  if (!existsSync(cwd)) return giveUp(`there is no folder ${folder}; check out the repository first`);
  const { exitCode, result } = check(plan);
  if (!result.status) return giveUp(result.message ?? "the check was stopped");

  const reported = annotate();
  if (plan.accepted) {
    say("notice", plan.accepted);
    append(env.GITHUB_STEP_SUMMARY, `\n\n${plan.accepted}.\n`);
  } else if (exitCode !== 0 && plan.label) {
    const advice = `A maintainer who has read the REVIEW findings can accept them by adding the label \`${plan.label}\``;
    append(env.GITHUB_STEP_SUMMARY, `\n\n${advice}. That holds for this commit only, and excuses no proven failure.\n`);
  }
  finish(result.status, exitCode || reported);
}

main();
