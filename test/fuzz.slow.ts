// Each file that we read is damaged in seeded ways and handed to the commands that read it.
// COUNTERFOIL_FUZZ_RUNS and COUNTERFOIL_TEST_SEED make a longer or a different run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isJsonObject } from "@counterfoil/core/internal";
import { receiptDigest } from "@counterfoil/receipts/internal";
import fc from "fast-check";
import { expect, it } from "vitest";
import { cliPath, repoRoot, sh, tempFolder, writeFiles } from "#support";
import { mutationsOf } from "./support/mutations.js";
import { releasedSample } from "./support/released.js";

const RUNS = Number(process.env.COUNTERFOIL_FUZZ_RUNS ?? 3);
const SPEC = "assurance/example.assurance-spec.md";
const TRY = "proposal try job.json reply.json --dir project";
const TASK = "--root corpus --task double";
const RECORD = ["verify receipts --against project --key keys/counterfoil.pub.pem", "report receipts"];
const FORMATS = ["text", "markdown", "html", "junit", "sarif", "github"].map((each) => `report FILE --format ${each}`);
const RECEIPT = [
  "validate FILE",
  "verify FILE --against project",
  "diff FILE",
  "undo FILE --dir project --all",
  ...FORMATS,
];
const RUN = "run --dir project -- true";
const inSpecs = (...commands) => commands.map((command) => `specs: ${command}`);
const SPEC_READERS = inSpecs(
  ...["validate", "coverage", "rebind", "ledgers", "checklist", "claim", "obligations", "graph", "session begin"].map(
    (command) => `spec ${command} ${SPEC}`,
  ),
  "spec gate --require-observed",
);

/** A file of the sample (`*` takes the receipt with that place in its folder), and the commands that read it. */
const READERS = {
  "project/counterfoil.json": [RUN, "begin --dir project", "validate FILE", TRY, "doctor --dir project"],
  "project/.gitignore": [RUN, "check --base main --scope-only --dir project", RECORD[0]],
  "project/.claude/settings.json": [
    "hook install claude --dir project",
    "hook uninstall claude --dir project",
    "doctor --dir project",
  ],
  "receipts/*0": RECEIPT,
  "receipts/*2": RECEIPT,
  "receipts/*3": RECEIPT,
  "qualified/*0": [...FORMATS, "verify FILE --against corpus", "corpus merge FILE --root corpus --out merged"],
  "specs/receipts/*0": [...FORMATS, ...inSpecs("spec gate --require-observed", `spec claim ${SPEC}`)],
  "receipts/ledger.jsonl": [...RECORD, RUN],
  "receipts/.pending": [...RECORD, RUN],
  "receipts/ledger.jsonl.sig": ["verify receipts --allowed-signers keys/allowed_signers"],
  "receipts/20261226T101628Z-869f905d.intoto.jsonl": [RECORD[0], "validate FILE"],
  "keys/counterfoil.pub.pem": [RECORD[0], "run --sign FILE -- true"],
  "state/counterfoil/undo/*0": ["undo RUN --dir project", "diff RUN", "cache prune"],
  "state/counterfoil/undo/*1": ["undo RUN --dir project", "diff RUN"],
  "job.json": ["proposal check job.json reply.json", "proposal schema FILE", "proposal pack FILE --patch fix.diff"],
  "reply.json": ["proposal check job.json reply.json", TRY],
  "fix.diff": ["proposal pack job.json --patch FILE", `task grade ${TASK} --patch FILE`],
  "corpus/tasks/double/task.json": [
    "corpus validate --root corpus",
    `task seal ${TASK}`,
    `task checkout ${TASK} --out copy`,
    "corpus readiness --root corpus",
  ],
  [`specs/${SPEC}`]: SPEC_READERS,
  "specs/assurance/example.product-spec.md": [
    ...SPEC_READERS,
    ...inSpecs("spec propose assurance/example.product-spec.md"),
  ],
  "specs/assurance/owned-runner.json": ["validate FILE", ...inSpecs("spec owned-runner assurance/owned-runner.json")],
  "claim.agent-run.json": ["agent-run ingest FILE", "agent-run reconcile FILE", "validate FILE"],
  "event.json": ["claude", "codex", "cursor", "gemini"].map((agent) => `hook ${agent} --dir project < FILE`),
  "request.json": ["mcp < FILE"],
};

const EXTRA_FILES = {
  "project/.gitignore": "dist\n!keep\n",
  "project/.claude/settings.json":
    '{\n"hooks": {\n"Stop": [{ "hooks": [{ "command": "counterfoil hook claude" }] }]\n}\n}',
  "receipts/.pending": "{}",
  "claim.agent-run.json": readFileSync(join(repoRoot, "conformance/documents/agent-run.v1/minimal.agent-run.json")),
  "event.json":
    '{"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Edit", "tool_input": {"file_path": "a"}}',
  "request.json": '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-03-26"}}',
};

const ODD_VALUES = [
  null,
  -1,
  1e300,
  "",
  ".",
  "../x",
  "/",
  "a\0b",
  "\ud800",
  "x".repeat(5000),
  "(",
  "{",
  "__proto__",
  [],
  {},
  true,
];
const NOT_FILES = ["mkfifo", "mkdir", "ln -s nowhere", "ln -s /dev/zero"];

/** The document with one value replaced. A receipt is sealed again, so that the damage gets past the first check. */
function withValue(text, place, value) {
  const document = JSON.parse(text);
  const slots = (holder) =>
    Object.entries(holder).flatMap(([key, inner]) => [
      [holder, key],
      ...(inner && typeof inner === "object" ? slots(inner) : []),
    ]);
  const all = slots(document);
  const [holder, key] = all[place % all.length] ?? [document, "key"];
  holder[key] = value;
  if (isJsonObject(document) && document.sha256 && value !== "\ud800") document.sha256 = receiptDigest(document);
  return JSON.stringify(document);
}

function damageTo(text) {
  const value = fc
    .tuple(fc.nat(9973), fc.constantFrom(...ODD_VALUES))
    .map((edit) => ({ content: withValue(text, ...edit) }));
  const isOneValue = text.startsWith("{") && !text.includes("}\n{");
  return fc.oneof(
    { weight: isOneValue ? 8 : 0, arbitrary: value },
    { weight: 4, arbitrary: fc.record({ content: mutationsOf(text) }) },
    { weight: 1, arbitrary: fc.record({ content: fc.uint8Array() }) },
    { weight: 2, arbitrary: fc.record({ make: fc.constantFrom(...NOT_FILES) }) },
  );
}

function openSample(name) {
  const sample = releasedSample();
  writeFiles(sample.root, EXTRA_FILES);
  const documentsIn = (folder) =>
    readdirSync(join(sample.root, folder))
      .filter((each) => each.endsWith(".json"))
      .sort();
  return {
    ...sample,
    file: name.replace(/^(.*)\/\*(\d)$/, (_, folder, place) => `${folder}/${documentsIn(folder)[place]}`),
  };
}

it.each(Object.entries(READERS))(
  "no damage to %s gives a stack trace or a hang",
  (name, commands) => {
    const first = openSample(name);
    const cases = fc.tuple(damageTo(readFileSync(join(first.root, first.file), "utf8")), fc.constantFrom(...commands));
    const seed = fc.readConfigureGlobal().seed + 1000 * Object.keys(READERS).indexOf(name);
    const faults = fc.sample(fc.noBias(cases), { numRuns: RUNS, seed }).flatMap(([{ content, make }, command]) => {
      const { root, run, file, receipts } = openSample(name);
      const [, folder = "", words, piped] = /^(?:(\w+): )?(.*?)( < FILE)?$/.exec(command);
      if (make) sh(root, `rm ${file}; ${make} ${file}`);
      else writeFileSync(join(root, file), content);
      const args = words.replace("FILE", file).replace("RUN", receipts[0]).split(" ");
      const options = { cwd: join(root, folder), input: piped && content, timeout: 45_000, killSignal: "SIGKILL" };
      const { status, stdout, stderr } = run(args, options);
      // A command that we misspelt would read nothing.
      expect(stderr).not.toContain('--help".');
      const hasCrashed = status === null || status > 5 || /internal.error|^\s+at .*:\d+:\d+\)?$/m.test(stdout + stderr);
      return hasCrashed
        ? [{ command, make, status, stderr: stderr.slice(0, 500), content: String(content).slice(0, 300) }]
        : [];
    });
    expect(faults).toEqual([]);
  },
  RUNS * 50_000,
);

it.each([
  ["a key", ["run", "--sign", "/dev/fd/0", "--", "true"]],
  ["a document", ["proposal", "try", "-", "reply.json"]],
  ["an event", ["hook", "claude"]],
])("ends on TERM while it waits for %s on a pipe", async (_, args) => {
  const cwd = tempFolder();
  sh(cwd, "mkfifo pipe");
  const child = spawn("sh", ["-c", 'exec "$@" <> pipe', "sh", process.execPath, cliPath, ...args], { cwd });
  await sleep(700);
  child.kill("SIGTERM");
  const [status, signal] = await once(child, "exit");
  expect(signal ?? status).toBeOneOf(["SIGTERM", 143]);
});
