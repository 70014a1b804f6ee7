import { existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { couldNot, sha256Hex, UsageError } from "@counterfoil/core/internal";
import type { TaskFacts } from "@counterfoil/qualify/internal";
import { type AttemptReceipt, attemptStatus } from "@counterfoil/receipts/internal";
import { readVerified } from "../score/score.js";
import type { Verdict } from "./judge.js";
import type { Usage } from "./usage.js";

interface Made extends Pick<AttemptReceipt, "attempt" | "started_at" | "agent"> {
  patch: Buffer;
  verdict: Verdict;
  usage: Usage;
}

const LONGEST_NAME = 200;

export function checkName(name: string): void {
  if (name.trim() === "" || name.length > LONGEST_NAME)
    throw new UsageError("usage", `a name has 1 to ${LONGEST_NAME} characters`);
}

/** Keeps an attempt's patch under `out`, and returns its receipt's body. */
export async function attemptBody(
  task: TaskFacts,
  out: string,
  { patch, verdict, usage, attempt, started_at, agent }: Made,
) {
  const evidence = { ...verdict, patch: keepPatch(out, patch) };
  const origin = await task.repository?.provenance();
  return {
    schema_version: "counterfoil.attempt.v1",
    status: attemptStatus(evidence),
    ...{ task_id: task.id, inputs: task.inputs, task_qualified: task.standing().state === "qualified", attempt },
    ...{ started_at, ended_at: new Date().toISOString(), agent },
    ...evidence,
    extensions: { ...(origin && { origin }), ...(Object.keys(usage).length > 0 && { usage }) },
  } satisfies Omit<AttemptReceipt, "sha256">;
}

export function keepPatch(out: string, patch: Buffer): AttemptReceipt["patch"] {
  const sha256 = sha256Hex(patch);
  const file = join(out, "patches", `${sha256}.patch`);
  try {
    if (patch.length > 0) {
      mkdirSync(join(out, "patches"), { recursive: true });
      writeFileSync(`${file}.${process.pid}`, patch);
      renameSync(`${file}.${process.pid}`, file);
    }
  } catch (error) {
    throw couldNot(`write ${file}`, error);
  }
  return { sha256, bytes: patch.length };
}

/** The attempts in these folders that have a verdict. A failed one stands too: trying until one passes would raise the score. */
export async function settledAttempts(folders: readonly string[]) {
  const used = folders.filter((folder) => existsSync(folder) && readdirSync(folder).length > 0);
  const { documents = [] } = used.length > 0 ? await readVerified(used) : {};
  return documents.flatMap(({ path, document }) =>
    document.schema_version === "counterfoil.attempt.v1" && document.status !== "unverified"
      ? [{ path, receipt: document }]
      : [],
  );
}
