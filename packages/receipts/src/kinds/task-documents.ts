import { posix } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { codevetterAcceptanceSchema } from "../generated/codevetter-acceptance.v1.js";
import { codevetterCheckResultSchema } from "../generated/codevetter-check-result.v1.js";
import { codevetterCorpusSchema } from "../generated/codevetter-corpus.v1.js";
import { codevetterFixtureSchema } from "../generated/codevetter-fixture.v1.js";
import { codevetterKnownGoodSchema } from "../generated/codevetter-known-good.v1.js";
import { codevetterTaskSchema } from "../generated/codevetter-task.v1.js";
import { repositoryTaskSchema } from "../generated/task.v1.js";
import type { DocumentKind, Fault } from "./kind.js";
import { faultIf } from "./qualification-rules.js";

const UNSAFE_PATH = { unsafe_path: "A path is absolute, or has a `..` segment, a backslash or a NUL." };
const NOT_SORTED = { not_sorted: "A list is out of order, or repeats an entry." };
const OVERLAP = { checks_overlap: "A check or test is in both lists." };
const CONTENT = {
  invalid_base64: "Content is not standard, padded base64.",
  hash_mismatch: "Content does not have the digest that stands beside it.",
};

function pathFaults(path: string, pointer: string): Fault[] {
  const message = `the path ${JSON.stringify(path)} must be relative, with no "..", backslash or NUL`;
  return faultIf(/^\/|^[a-z]:|[\\\0]|(^|\/)\.\.(\/|$)/i.test(path), "unsafe_path", pointer, message);
}

function orderFaults(values: readonly string[], pointer: string): Fault[] {
  const at = values.findIndex((value, index) => index > 0 && value <= (values[index - 1] ?? ""));
  const message = `${pointer.slice(1)} must be sorted, with no repeats, but "${values[at]}" follows "${values[at - 1]}"`;
  return faultIf(at > 0, "not_sorted", pointer, message);
}

function overlapFaults(first: readonly string[], second: readonly string[], pointer: string): Fault[] {
  const taken = new Set(first);
  return second.flatMap((id, at) =>
    faultIf(taken.has(id), "checks_overlap", `${pointer}/${at}`, `${id} is in both lists`),
  );
}

function contentFaults(path: string, base64: string, digest: string, pointer: string): Fault[] {
  const bytes = Buffer.from(base64, "base64");
  if (bytes.toString("base64") !== base64) {
    return [{ code: "invalid_base64", pointer, message: `the content of ${path} is not standard, padded base64` }];
  }
  return faultIf(
    sha256Hex(bytes) !== digest,
    "hash_mismatch",
    pointer,
    `the content of ${path} does not match its digest`,
  );
}

const idsOf = (checks: readonly { id: string }[]) => checks.map(({ id }) => id);
const pathsOf = (files: readonly { path: string }[]) => files.map(({ path }) => path);
const typed = <T>(kind: DocumentKind<T>) => kind;

/** The documents of a corpus, with the rules that each must keep on its own. */
export const TASK_DOCUMENTS = {
  task: typed({
    name: "task.v1",
    version: "counterfoil.task.v1",
    schema: repositoryTaskSchema,
    codes: { ...UNSAFE_PATH, ...OVERLAP },
    check: (task) => [
      ...(["prompt", "fix", "hidden_tests"] as const).flatMap((key) =>
        pathFaults(task[key]?.path ?? "", `/${key}/path`),
      ),
      ...task.controls.flatMap(({ path }, at) => pathFaults(path, `/controls/${at}/path`)),
      ...overlapFaults(task.fail_to_pass, task.pass_to_pass, "/pass_to_pass"),
    ],
  }),
  index: typed({
    name: "codevetter-corpus.v1",
    version: "codevetter.agent-task-corpus.v1",
    schema: codevetterCorpusSchema,
    codes: { ...UNSAFE_PATH, ...NOT_SORTED },
    check: ({ tasks }) => [
      ...orderFaults(
        tasks.map(({ task_id }) => task_id),
        "/tasks",
      ),
      ...tasks.flatMap((entry, at) =>
        (["manifest", "qualification"] as const).flatMap((key) =>
          pathFaults(entry[key]?.path ?? "", `/tasks/${at}/${key}/path`),
        ),
      ),
    ],
  }),
  manifest: typed({
    name: "codevetter-task.v1",
    version: "codevetter.agent-task.v1",
    schema: codevetterTaskSchema,
    codes: { ...UNSAFE_PATH, ...NOT_SORTED, ...OVERLAP, source_url_missing: "An external task has no `source_url`." },
    check: ({ artifacts, required_checks, regression_checks, provenance }) => [
      ...Object.entries(artifacts).flatMap(([key, { path }]) => pathFaults(path, `/artifacts/${key}/path`)),
      ...orderFaults(required_checks, "/required_checks"),
      ...orderFaults(regression_checks, "/regression_checks"),
      ...overlapFaults(required_checks, regression_checks, "/regression_checks"),
      ...faultIf(
        provenance.kind === "external" && !provenance.source_url,
        "source_url_missing",
        "/provenance",
        "an external task needs a source_url",
      ),
    ],
  }),
  fixture: typed({
    name: "codevetter-fixture.v1",
    version: "codevetter.agent-task-fixture.v1",
    schema: codevetterFixtureSchema,
    codes: {
      ...UNSAFE_PATH,
      ...NOT_SORTED,
      ...CONTENT,
      reserved_path: "A fixture holds `TASK.md`, the prompt's place.",
    },
    check: ({ files }) => [
      ...orderFaults(pathsOf(files), "/files"),
      ...files.flatMap(({ path, content_base64, sha256 }, at) => [
        ...pathFaults(path, `/files/${at}/path`),
        ...faultIf(
          posix.normalize(path) === "TASK.md",
          "reserved_path",
          `/files/${at}/path`,
          "TASK.md is kept for the prompt",
        ),
        ...contentFaults(path, content_base64, sha256, `/files/${at}/content_base64`),
      ]),
    ],
  }),
  acceptance: typed({
    name: "codevetter-acceptance.v1",
    version: "codevetter.agent-task-acceptance.v1",
    schema: codevetterAcceptanceSchema,
    codes: { ...UNSAFE_PATH, ...NOT_SORTED, unknown_check: "A task-defining failure is not a required check." },
    check: ({ driver, task_defining_failures, required_checks, regression_checks }) => [
      ...pathFaults(driver.path, "/driver/path"),
      ...orderFaults(task_defining_failures, "/task_defining_failures"),
      ...orderFaults(idsOf(required_checks), "/required_checks"),
      ...orderFaults(idsOf(regression_checks), "/regression_checks"),
      ...task_defining_failures.flatMap((id, at) =>
        faultIf(
          !idsOf(required_checks).includes(id),
          "unknown_check",
          `/task_defining_failures/${at}`,
          `${id} is not a required check`,
        ),
      ),
    ],
  }),
  knownGood: typed({
    name: "codevetter-known-good.v1",
    version: "codevetter.agent-task-known-good.v1",
    schema: codevetterKnownGoodSchema,
    codes: { ...UNSAFE_PATH, ...NOT_SORTED, ...CONTENT, no_change: "A replacement leaves its file as it was." },
    check: ({ files }) => [
      ...orderFaults(pathsOf(files), "/files"),
      ...files.flatMap(({ path, before_sha256, after_base64, after_sha256 }, at) => [
        ...pathFaults(path, `/files/${at}/path`),
        ...faultIf(
          before_sha256 === after_sha256,
          "no_change",
          `/files/${at}/after_sha256`,
          `the fix leaves ${path} as it was`,
        ),
        ...contentFaults(path, after_base64, after_sha256, `/files/${at}/after_base64`),
      ]),
    ],
  }),
  checkResult: typed({
    name: "codevetter-check-result.v1",
    version: "codevetter.agent-task-check-result.v1",
    schema: codevetterCheckResultSchema,
    codes: { duplicate_check: "A check is reported twice." },
    check: ({ results }) =>
      results.flatMap(({ id, message = "" }, at) => [
        ...faultIf(idsOf(results).indexOf(id) < at, "duplicate_check", `/results/${at}/id`, `${id} is reported twice`),
        // CodeVetter counts UTF-16 units, where a schema counts characters.
        ...faultIf(
          message.length > 500,
          "invalid_value",
          `/results/${at}/message`,
          `the message of ${id} is longer than 500`,
        ),
      ]),
  }),
};
