import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  bindAssuranceReviewAnnotation,
  parseAssuranceSpec,
  proposeAssuranceSpec,
  serializeAssuranceSpec,
  validateAssuranceReviewAnnotation,
} from "@counterfoil/assurance/internal";
import { expect, it } from "vitest";
import { cliPath, counterfoil, git, tempFolder, writeFiles } from "#support";

const data = (...parts) => join(process.env.COUNTERFOIL_INTEROP, "assurance-spec", ...parts);
const text = (...parts) => readFileSync(data(...parts), "utf8");
const index = JSON.parse(text("expected/index.json"));
const runs = Object.values(index).find((value) => value[0]?.argv);
const PROSE = ["message", "notes", "reason", "description"];

/** `actual`, cut down to the keys of `expected`: we may add keys, and our prose is our own. */
function alike(actual, expected) {
  if (Array.isArray(actual) && Array.isArray(expected)) return actual.map((each, at) => alike(each, expected[at]));
  if (actual?.constructor !== Object || expected?.constructor !== Object) return actual;
  const valueAt = (key) => (PROSE.includes(key) && actual[key] ? expected[key] : alike(actual[key], expected[key]));
  return Object.fromEntries(Object.keys(expected).map((key) => [key, valueAt(key)]));
}

function replay({ argv, cwd, stdin }) {
  const options = { cwd: data(cwd), input: stdin && text("expected", stdin), encoding: "utf8" };
  return spawnSync(process.execPath, [join(cliPath, "../assurance-spec.js"), ...argv], options);
}

it.each(runs.filter(({ stdin }) => !stdin))("matches the recorded run $name", (run) => {
  const { status, stdout } = replay(run);
  expect(status).toBe(run.exit_code);
  if (run.file === null) return expect(stdout && JSON.parse(stdout).ok).toBeFalsy();
  const expected = JSON.parse(text("expected", run.file));
  // A subject with prose criteria is read, so the run is refused only for citing ids that it lacks.
  if (run.name === "agent-run-prose-subject") return expect(JSON.parse(stdout).code).toBe("agent_run_item_not_found");
  expect(alike(JSON.parse(stdout), expected)).toEqual(expected);
});

it.each(runs.filter(({ stdin }) => stdin))("matches the recorded MCP exchange $name", (run) => {
  const { status, stdout } = replay(run);
  expect(status).toBe(0);
  const messages = (lines) =>
    lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const ours = new Map(messages(stdout).map((message) => [message.id, message]));
  const theirs = messages(text("expected", run.file));
  expect(ours.size).toBe(theirs.length);
  for (const { id, result, error } of theirs) {
    const answer = ours.get(id);
    if (error?.message.includes("ping")) expect(answer.result).toEqual({});
    else if (error) expect(answer.error.code).toBe(error.code);
    else if (result.content) {
      const [actual, expected] = [answer.result, result].map(({ content }) => JSON.parse(content[0].text));
      expect(alike(actual, expected)).toEqual(expected);
      expect(answer.result.isError ?? false).toBe(expected.ok === false);
    } else if (result.tools) expect(alike(answer.result.tools.slice(0, 18), result.tools)).toEqual(result.tools);
    else expect(answer.result).toMatchObject({ protocolVersion: result.protocolVersion, capabilities: { tools: {} } });
  }
});

it.each(readdirSync(data("valid")))("round-trips %s, also when saved on Windows", (name) => {
  const clean = text("valid", name);
  expect(serializeAssuranceSpec(parseAssuranceSpec(clean))).toBe(clean);
  expect(serializeAssuranceSpec(parseAssuranceSpec(`\ufeff${clean.replaceAll("\n", "\r\n")}`))).toBe(clean);
});

it("judges the review annotations alike", () => {
  const codes = ({ errors }) => errors.map(({ code }) => code);
  for (const { path, ...expected } of JSON.parse(text("expected/review-results.json"))) {
    const checked = validateAssuranceReviewAnnotation(text(path));
    const binding =
      checked.valid && bindAssuranceReviewAnnotation(checked.annotation, text("valid/mvp-proposal.assurance-spec.md"));
    const bound = binding ? { bound: binding.bound, bind_codes: codes(binding) } : { bound: null, bind_codes: null };
    expect({ valid: checked.valid, validate_codes: codes(checked), ...bound }).toEqual(expected);
  }
});

it("proposes the same data", () => {
  const productSpecPath = "docs/product-specs/example.product-spec.md";
  const { document } = proposeAssuranceSpec({
    productSpecPath,
    productSpecMarkdown: text("starter-kit", productSpecPath),
  });
  const { sections, riskModel, ...expected } = parseAssuranceSpec(text("expected/propose-starter.assurance-spec.md"));
  expect(document).toMatchObject(expected);
});

it("takes the same inventory", () => {
  const { directory_name, commit, files } = JSON.parse(text("expected/inputs/inventory-repo.json"));
  const cwd = join(tempFolder(), directory_name);
  writeFiles(cwd, files);
  git(cwd, "init", "-q");
  git(cwd, "add", "-A");
  const [, name, email] = /(.*) <(.*)>/.exec(commit.author_and_committer);
  const env = { PATH: process.env.PATH, GIT_AUTHOR_DATE: commit.date, GIT_COMMITTER_DATE: commit.date };
  execFileSync("git", ["-c", `user.name=${name}`, "-c", `user.email=${email}`, "commit", "-qm", commit.message], {
    cwd,
    env,
  });
  expect(counterfoil(["spec", "inventory", cwd, "--json"]).json).toEqual(
    JSON.parse(text("expected/inventory-demo.json")),
  );
});
