import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { commandLine, decodeText, type Finding, hasErrors } from "@counterfoil/core/internal";
import { parsePatch, touchedPaths } from "@counterfoil/patch";
import { type JobEnvelope, type PatchProposal, readConfig } from "@counterfoil/receipts/internal";
import { isPattern, readEnvelope, withoutDotSlash } from "./envelope.js";
import { checkProposal } from "./gate.js";

/** A document that was made, with any warnings, or the reasons why it was not. */
export type Authored<T> = { ok: true; value: T; findings: Finding[] } | { ok: false; findings: Finding[] };

export interface EnvelopeOptions {
  task: string;
  allowlist: readonly string[];
  /** A shell line, or a program and its arguments. */
  testCommand: string | readonly string[];
  mustNotTouch?: readonly string[];
  /** Default: today's date and eight random digits. */
  jobId?: string;
  language?: string;
  /** The project's folder. An entry that names a folder in it then covers all beneath, and its `deny` list is added. */
  dir?: string;
}

export function createEnvelope(options: EnvelopeOptions): Authored<JobEnvelope> {
  const { task, allowlist, testCommand, mustNotTouch = [], language, dir } = options;
  const denied = new Set([...((dir === undefined ? undefined : readConfig(dir).deny) ?? []), ...mustNotTouch]);
  const isFolder = (entry: string) => dir !== undefined && !isPattern(entry) && existsSync(join(dir, entry, "/"));
  const value: JobEnvelope = {
    job_id: options.jobId ?? `${new Date().toISOString().slice(0, 10)}-${randomUUID().slice(0, 8)}`,
    task,
    ...(language && { language }),
    allowlist: allowlist.map((entry) => (entry && isFolder(entry) ? `${entry}/` : entry)),
    test_command: typeof testCommand === "string" ? testCommand : commandLine(testCommand),
    constraints: { must_not_touch: [...denied], patch_format: "unified_diff", result_must_be: "proposal" },
  };
  const { ok, findings } = readEnvelope(JSON.stringify(value));
  return ok ? { ok, value, findings } : { ok, findings };
}

/** The JSON Schema of a reply to this envelope, for a structured-output request. */
export function replySchema(envelope: string | Uint8Array): Authored<Record<string, unknown>> {
  const { ok, terms, findings } = readEnvelope(envelope);
  if (!ok || !terms) return { ok: false, findings };
  const { job_id, test_command, allowlist } = terms.envelope;
  const paths = [...new Set(allowlist.map((entry) => withoutDotSlash(entry.trim())))].filter(
    (path) => path && !terms.forbids(path),
  );
  const exactly = (text: string) => ({ type: "string", enum: [text] });
  const properties = {
    job_id: exactly(job_id),
    status: exactly("proposal"),
    files: {
      description:
        "Every path that the patch touches, and no other: both ends of a rename, but not the source of a copy.",
      type: "array",
      minItems: 1,
      maxItems: terms.maxFiles,
      items: { type: "string", ...(paths.length > 0 && !paths.some(isPattern) && { enum: paths }) },
    },
    test_command: exactly(test_command),
    patch: { description: "A unified diff as git diff writes it, with no Markdown around it.", type: "string" },
    notes: { description: "What was changed, and why.", type: "string", maxLength: 500 },
  };
  const shape = { type: "object", additionalProperties: false, required: Object.keys(properties), properties };
  return {
    ok,
    value: { $schema: "https://json-schema.org/draft/2020-12/schema", title: "PatchProposal", ...shape },
    findings,
  };
}

/** Wraps a plain diff as a reply to the envelope. What the gate would say of it comes back as warnings. */
export function packProposal(
  envelope: string | Uint8Array,
  diff: string | Uint8Array,
  notes = "",
): Authored<PatchProposal> {
  const { terms, findings: envelopeFindings } = readEnvelope(envelope);
  const patch = typeof diff === "string" ? diff : decodeText(diff);
  const parsed = parsePatch(patch);
  const faults = [...envelopeFindings, ...parsed.findings];
  if (typeof diff !== "string" && patch.includes("\ufffd") && !isUtf8(diff)) {
    faults.push({
      code: "invalid_unicode",
      severity: "error",
      message: "the patch is not UTF-8, so JSON cannot carry it",
    });
  }
  if (!terms || hasErrors(faults)) return { ok: false, findings: faults };
  const { job_id, test_command } = terms.envelope;
  const value: PatchProposal = {
    job_id,
    status: "proposal",
    files: touchedPaths(parsed.files),
    test_command,
    patch,
    notes,
  };
  const { findings } = checkProposal(envelope, JSON.stringify(value));
  return { ok: true, value, findings: findings.map((finding) => ({ ...finding, severity: "warning" })) };
}
