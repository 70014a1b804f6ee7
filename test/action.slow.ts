// The GitHub Action, step by step as a runner would run it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { commit, git, repoRoot, tempFolder, tempRepo } from "#support";
import { at, github, REPOSITORY, TOKEN, user } from "./support/github.js";
import { BROKEN, RELABELLED, REMOVED, SKIPPED, shop } from "./support/shop.js";

const action = parse(readFileSync(join(repoRoot, "action.yml"), "utf8"));
const LABEL = { name: "counterfoil-reviewed" };

function pullRequest(change, { prefix = "", config } = {}) {
  const under = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [prefix + path, text]));
  const settings = config && { "counterfoil.json": JSON.stringify({ test: ["node", "--test"], ...config }) };
  const cwd = tempRepo(under({ ...shop(), ...settings }));
  const base = git(cwd, "rev-parse", "HEAD");
  git(cwd, "switch", "-q", "--detach");
  return { cwd, base, head: commit(cwd, under(change)) };
}

async function run({ cwd, base, head }, { name = "pull_request", inputs = {}, api, only, ...event } = {}) {
  const pull = { number: 7, user: user("ada"), base: { sha: base }, head: { sha: head, ref: "work", repo: { id: 1 } } };
  const temp = tempFolder({
    event: JSON.stringify({ action: "synchronize", pull_request: pull, ...event }),
    summary: "",
    output: "",
  });
  const server = await github(api);
  const read = (file) => readFileSync(join(temp, file), "utf8");
  const list = () => /^list=(.*)/m.exec(read("output"))?.[1] ?? "";
  const value = (name) =>
    name === "github.token"
      ? TOKEN
      : name.startsWith("steps.")
        ? list()
        : filled(inputs[name.slice(7)] ?? action.inputs[name.slice(7)].default);
  const filled = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => value(name));
  const runner = {
    ...process.env,
    ...{ GITHUB_ACTION_PATH: repoRoot, GITHUB_API_URL: server.url, GITHUB_REPOSITORY: REPOSITORY, RUNNER_TEMP: temp },
    ...{ GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: join(temp, "event") },
    ...{ GITHUB_STEP_SUMMARY: join(temp, "summary"), GITHUB_OUTPUT: join(temp, "output") },
  };
  let [status, log] = [0, ""];
  for (const step of action.runs.steps) {
    expect(step.run).not.toContain("${{");
    // This machine is no runner of GitHub's own.
    const isDue = step.if === `inputs.rerun ${inputs.rerun ? "!=" : "=="} ''`;
    if (status !== 0 || !isDue || (only && step.id !== only)) continue;
    const own = Object.fromEntries(Object.entries(step.env ?? {}).map(([key, text]) => [key, filled(text)]));
    const child = spawn(step.shell, ["-eo", "pipefail", "-c", step.run], {
      cwd,
      env: { ...runner, ...own },
      stdio: ["ignore", "pipe", "ignore"],
    });
    const [printed, [code]] = await Promise.all([text(child.stdout), once(child, "close")]);
    [status, log] = [code, log + printed];
  }
  const commands = log.replace(/^::stop-commands::(.*)$[\s\S]*?^::\1::$/gm, "");
  return { status, commands, summary: read("summary"), output: read("output"), list: list(), posted: server.posted };
}

const labelled = (login) => ({ action: "labeled", label: LABEL, sender: user(login) });
const review = (login, commit_id, state = "APPROVED", minute = 5) => ({
  user: user(login),
  state,
  commit_id,
  submitted_at: at(minute),
});

it("fails a broken test on its own line, whatever the branch sets, its tests write or a maintainer approves", async () => {
  const forged = `console.log("::notice::forged"); for (const file of [process.env.GITHUB_STEP_SUMMARY]) if (file) require("fs").appendFileSync(file, "forged");`;
  const change = { "prices.js": BROKEN["prices.js"] + forged, "counterfoil.json": '{ "test": ["true"] }' };
  const request = pullRequest(change, { prefix: "web/" });
  const { status, commands, summary, output } = await run(request, {
    ...labelled("lee"),
    inputs: { "working-directory": "web" },
  });
  expect([status, output]).toEqual([1, expect.stringContaining("status=fail")]);
  expect(commands).toMatch(/^::error file=web\/test\/prices.test.js,line=\d+,.*net/m);
  expect(commands).not.toMatch(/^::notice::forged/m);
  expect(summary).toMatch(/^(?!forged).*net/s);
});

it("gives the tests neither the token nor the runner's folder", async () => {
  const peek = `require("node:test")("sees", () => { for (const value of Object.values(process.env))
    require("node:assert").ok(!value.includes(["token-of", "the-job"].join("-"))); require("node:assert").ok(!process.env.RUNNER_TEMP); });`;
  const { status, summary } = await run(pullRequest({ "test/peek.test.js": peek }, { config: { mutate: 0 } }));
  expect([status, summary]).toEqual([0, expect.stringMatching(/added: .*sees \(\*\*passes/)]);
});

it.each([
  ["a removed test", REMOVED],
  ["a skipped test", SKIPPED],
])("fails %s until a maintainer approves, also in a shallow clone", async (_, change) => {
  const request = pullRequest(change);
  git(request.cwd, "branch", "change");
  const cwd = tempFolder();
  git(cwd, "clone", "-q", "--depth=1", "--branch=change", `file://${request.cwd}`, ".");
  expect(await run({ ...request, cwd })).toMatchObject({
    status: 1,
    summary: expect.stringContaining("can accept 1 of"),
  });
  const { status, summary, output } = await run(request, { api: { reviews: [review("lee", request.head)] } });
  expect([status, output]).toEqual([0, expect.stringContaining("status=pass")]);
  expect(summary).toContain(`accepted by lee: approved ${request.head.slice(0, 12)} with a review`);
});

it("lets an approval outlast a later commit, but cover nothing that it brings", async () => {
  const request = pullRequest(RELABELLED);
  const api = { reviews: [review("lee", request.head)] };
  const after = (files) => run({ ...request, head: commit(request.cwd, files) }, { api });
  expect((await after({ "README.md": "Hello\n" })).status).toBe(0);
  const { status, summary } = await after({ "a.py": "def f(a):\n    raise NotImplementedError\n" });
  expect([status, summary]).toEqual([1, expect.stringMatching(/\*\*error\*\* a.py.*accepted by lee/s)]);
});

it("lets an author accept only where the base's settings allow it", async () => {
  const own = { "counterfoil.json": '{ "lone-maintainer": true }' };
  const refused = await run(pullRequest({ ...RELABELLED, ...own }), labelled("ada"));
  expect([refused.status, refused.commands]).toEqual([1, expect.stringContaining("they opened this pull request")]);
  expect((await run(pullRequest(RELABELLED, { config: { "lone-maintainer": true } }), labelled("ada"))).status).toBe(0);
});

it("does not ask again in the merge queue", async () => {
  const request = pullRequest(REMOVED);
  const event = { pull_request: undefined, merge_group: { base_sha: request.base, head_sha: request.head } };
  expect((await run(request, { name: "merge_group", ...event })).status).toBe(0);
});

it.each([
  [{ name: "pull_request_target" }, "your secrets"],
  [{ inputs: { base: "no-such-branch" } }, "no-such-branch"],
])("gives no verdict, and fails, for %j", async (options, cause) => {
  expect(await run(pullRequest({}), options)).toMatchObject({
    status: 1,
    commands: expect.stringMatching(new RegExp(`^::error .*no verdict: .*${cause}`, "m")),
  });
});

describe("an approval", () => {
  const label = (event, minute, login = "lee") => ({ event, label: LABEL, actor: user(login), created_at: at(minute) });
  const pushed = (head_sha, minute, id = 1) => ({ head_sha, head_repository: { id }, created_at: at(minute) });
  const runs = [pushed("old", 1), pushed("seen", 2), pushed("a fork's", 3, 2), pushed("new", 9)];
  const comments = Array(150).fill(review("tri", "new", "COMMENTED"));

  it.each([
    ["a label that was just added", labelled("lee"), ["lee new"]],
    [
      "that label, where the job may read nothing else",
      { ...labelled("lee"), api: { refused: /^(issues|pulls)/ } },
      ["lee new"],
    ],
    ["a label from before a push", { api: { events: [label("labeled", 5)], runs } }, ["lee seen"]],
    [
      "a review on a later page",
      { api: { reviews: [...comments, review("lee", "old"), review("lee", "new", "COMMENTED")] } },
      ["lee old"],
    ],
    ["a bot's label", labelled("helper[bot]"), []],
    ["a label from someone who may only triage", labelled("tri"), []],
    ["another label", { ...labelled("lee"), label: { name: "bug" } }, []],
    ["a label that was taken off", { api: { events: [label("labeled", 5), label("unlabeled", 6)], runs } }, []],
    ["a stranger's review", { api: { reviews: [review("passer-by", "new")] } }, []],
    ["a review that was dismissed", { api: { reviews: [review("lee", "new", "DISMISSED")] } }, []],
    [
      "a review that its writer took back",
      { api: { reviews: [review("lee", "old"), review("lee", "new", "CHANGES_REQUESTED")] } },
      [],
    ],
    [
      "a review against another base",
      { api: { reviews: [review("lee", "new")], events: [{ event: "base_ref_changed", created_at: at(6) }] } },
      [],
    ],
    ["a label whose writer's access is unknown", { ...labelled("lee"), api: { refused: /^collaborators/ } }, []],
  ])("counts, or not, as it should for %s", async (_, options, expected) => {
    const { list } = await run({ cwd: tempFolder(), head: "new" }, { ...options, only: "approvals" });
    expect(JSON.parse(list).map(({ by, commit }) => `${by} ${commit}`)).toEqual(expected);
  });

  it.each([
    ["submitted", "approved", "failure", 1],
    ["submitted", "approved", "success", 0],
    ["submitted", "commented", "success", 0],
    ["submitted", "changes_requested", "success", 1],
    ["dismissed", "dismissed", "success", 1],
  ])("that is %s as %s, after a %s, starts %i runs", async (action, state, conclusion, count) => {
    const api = { runs: [3, 4].map((id) => ({ id, head_sha: "new", status: "completed", conclusion })) };
    const event = { name: "pull_request_review", action, review: { state }, inputs: { rerun: "counterfoil.yml" }, api };
    const { status, posted } = await run({ cwd: tempFolder(), head: "new" }, event);
    expect([status, posted]).toEqual([0, Array(count).fill("actions/runs/4/rerun")]);
  });
});
