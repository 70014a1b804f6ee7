// The GitHub Action's main step: check the event's change, accept what was approved, and report.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { planCheck } from "./event.mjs";
import { append, readEvent, say } from "./github.mjs";

const CLI = fileURLToPath(new URL("../../packages/cli/dist/bin/counterfoil.js", import.meta.url));
/** With these, the judged tests could write the summary or the receipts, steer later steps, or use the runner's tokens. */
const WITHHELD =
  /^(GITHUB_(STEP_SUMMARY|OUTPUT|ENV|PATH|STATE|TOKEN|EVENT_PATH|ACTION_PATH)|RUNNER_(TEMP|WORKSPACE)|ACTIONS_.*|COUNTERFOIL_(DIR|LABEL|BASE|APPROVALS))$/;
/** Each costs a check. */
const MOST_EARLIER_COMMITS = 2;

const { env } = process;
const folder = env.COUNTERFOIL_DIR || ".";
const cwd = resolve(folder);
const scratch = (name) => mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), `counterfoil-${name}-`));
const receipts = scratch("receipts");
const git = (...args) => spawnSync("git", args, { cwd, encoding: "utf8" }).stdout?.trim();
const cliEnv = {
  ...Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name))),
  // On a runner that lasts, what was accepted for one pull request must not count for the next.
  XDG_STATE_HOME: mkdtempSync(join(tmpdir(), "counterfoil-state-")),
};

function finish(status, exitCode) {
  append(env.GITHUB_OUTPUT, `status=${status}\nreceipts=${receipts}\n`);
  process.exitCode = exitCode;
}

function giveUp(message) {
  say("error", `no verdict: ${message}`);
  append(env.GITHUB_STEP_SUMMARY, "## Counterfoil: no verdict\n\nThe change was not checked. The log says why.\n");
  finish("error", 1);
}

function counterfoil(...args) {
  const token = randomUUID();
  // Whatever the tests print must not be taken for a workflow command.
  console.log(`::stop-commands::${token}`);
  const options = { cwd, env: cliEnv, stdio: ["ignore", "pipe", 1], encoding: "utf8", maxBuffer: 2 ** 30 };
  const { stdout } = spawnSync(process.execPath, [CLI, ...args, "--json"], options);
  console.log(`\n::${token}::`);
  return JSON.parse(stdout || "{}");
}

function check(base, head, out) {
  const commits = [base, head].filter((revision) => /^[0-9a-f]{40,64}$/.test(revision));
  const isShallow = git("rev-parse", "--is-shallow-repository") === "true";
  if (isShallow || commits.some((commit) => !git("cat-file", "-t", commit)))
    git("fetch", "--quiet", "--no-tags", ...(isShallow ? ["--unshallow"] : []), "origin", ...commits);
  return counterfoil("check", `--base=${base}`, `--head=${head}`, "--strict", "--out", out);
}

const acceptable = (receipt) => receipt.extensions?.causes?.filter(({ marks }) => marks) ?? [];
const awaiting = (receipt) => acceptable(receipt).filter(({ accepted }) => !accepted);

function accept(receipt, causes, by, reason) {
  if (causes.length === 0) return receipt;
  return counterfoil("accept", ...causes.map(({ id }) => id), `--by=${by}`, `--reason=${reason}`, "--out", receipts);
}

/** An approval accepts the findings of the commit that it saw, for as long as the lines behind them stay the same. */
function withApprovals(first, { base, head }) {
  const approvals = JSON.parse(env.COUNTERFOIL_APPROVALS || "[]").filter(({ by, how, isAuthor }) => {
    if (!isAuthor || first.extensions.policy.lone_maintainer) return true;
    say("notice", `${how} by ${by} accepts nothing, since they opened this pull request`);
    return false;
  });
  const earlier = [...new Set(approvals.map(({ commit }) => commit))].filter((commit) => commit !== head);
  let receipt = first;
  for (const commit of [head, ...earlier.slice(0, MOST_EARLIER_COMMITS)]) {
    const approval = approvals.find((each) => each.commit === commit);
    if (!approval || awaiting(receipt).length === 0) continue;
    const approved = commit === head ? receipt : check(base, commit, scratch("approved"));
    if (!approved.status) say("warning", `the approved commit ${commit} could not be checked: ${approved.message}`);
    const seen = new Set(acceptable(approved).flatMap(({ marks }) => marks));
    const covered = awaiting(receipt).filter(({ marks }) => marks.every((mark) => seen.has(mark)));
    receipt = accept(receipt, covered, approval.by, `approved ${commit.slice(0, 12)} with ${approval.how}`);
  }
  return receipt;
}

/** Receipts name files from the project's folder, and GitHub from the repository's top. */
function annotate() {
  const { file } = JSON.parse(readFileSync(join(receipts, "ledger.jsonl"), "utf8").trim().split("\n").at(-1));
  const prefix = (git("rev-parse", "--show-prefix") ?? "").replace(/[%:,\r\n]/g, encodeURIComponent);
  const args = [CLI, "report", join(receipts, file), "--format", "github"];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", 1] });
  console.log(
    stdout.replace(/^(::\w+ file=)([^,]*)/gm, (_, start, path) => start + posix.join(prefix, path)).trimEnd(),
  );
  return status ?? 1;
}

function main() {
  const plan = planCheck(env.GITHUB_EVENT_NAME, readEvent(), env.COUNTERFOIL_BASE);
  if (plan.refusal) return giveUp(plan.refusal);
  if (!existsSync(cwd)) return giveUp(`there is no folder ${folder}; check out the repository first`);
  let receipt = check(plan.base, plan.head, receipts);
  if (receipt.status && plan.isPullRequest) receipt = withApprovals(receipt, plan);
  if (plan.isQueued)
    receipt = accept(receipt, awaiting(receipt), "the merge queue", "each pull request has passed its own check");
  if (!receipt.status) return giveUp(receipt.message ?? "the check was stopped");

  const reported = annotate();
  const count = plan.isPullRequest ? awaiting(receipt).length : 0;
  if (count > 0) {
    const who = `Someone with write access${receipt.extensions.policy.lone_maintainer ? "" : ", other than the author,"}`;
    const how = `an approving review, or by adding the label \`${env.COUNTERFOIL_LABEL}\` (again, if it is there already)`;
    append(
      env.GITHUB_STEP_SUMMARY,
      `\n\n${who} can accept ${count} of these findings with ${how}. Nothing accepts a failing test.\n`,
    );
  }
  finish(receipt.status, receipt.status === "fail" ? 1 : reported);
}

main();
