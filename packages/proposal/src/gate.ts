import { decodeText, type Finding, hasErrors, isJsonObject, jsonPointer, parseJson } from "@counterfoil/core/internal";
import { type FilePatch, parsePatch, touchedPaths, unsafePathReason } from "@counterfoil/patch";
import { checkShape, patchProposalSchema } from "@counterfoil/receipts/internal";
import { readEnvelope, type Terms, withoutDotSlash } from "./envelope.js";

export interface GateResult {
  ok: boolean;
  /** What the patch really touches, sorted: both ends of a rename, but not the source of a copy. */
  touched: string[];
  findings: Finding[];
}

/** Judges a proposal against its envelope, with no repository, and gives every reason at once. Both are JSON text. */
export function checkProposal(envelope: string | Uint8Array, proposal: string | Uint8Array): GateResult {
  const { ok, touched, findings } = examineProposal(envelope, proposal);
  return { ok, touched, findings };
}

export function examineProposal(envelope: string | Uint8Array, proposal: string | Uint8Array) {
  const { terms, findings: envelopeFindings } = readEnvelope(envelope);
  const { fields, findings: shapeFindings } = readProposal(proposal);
  const patch = typeof fields.patch === "string" ? parsePatch(fields.patch) : undefined;
  const files = patch?.files ?? [];
  const touched = touchedPaths(files);
  const findings = [
    ...envelopeFindings,
    ...shapeFindings,
    ...(terms ? echoFindings(terms, fields) : []),
    ...(patch?.findings.map(inPatch) ?? []),
    ...files.flatMap(contentFindings),
    ...listFindings(fields.files, files.length > 0 ? touched : undefined),
    ...(terms ? scopeFindings(terms, files, [...new Set([...touched, ...listedPaths(fields.files)])]) : []),
  ];
  return { ok: !hasErrors(findings), touched, findings, terms, files };
}

const error = (code: string, message: string, rest?: Partial<Finding>): Finding => ({
  code,
  severity: "error",
  message,
  ...rest,
});

/** The fields are kept even when the shape is wrong, so that one fault does not hide the others. */
function readProposal(input: string | Uint8Array): { fields: Record<string, unknown>; findings: Finding[] } {
  const inProposal = (finding: Finding) => ({ ...finding, message: `proposal: ${finding.message}` });
  const parsed = parseJson(input);
  if (!parsed.ok) return { fields: {}, findings: parsed.findings.map((each) => inProposal(explainFence(each, input))) };
  const checked = checkShape(patchProposalSchema, parsed.value);
  const findings = checked.ok ? [] : checked.findings.map(inProposal);
  return { fields: isJsonObject(parsed.value) ? parsed.value : {}, findings };
}

function explainFence(finding: Finding, input: string | Uint8Array): Finding {
  const text = typeof input === "string" ? input : decodeText(input);
  if (finding.code !== "invalid_json" || !/^[ \t]*(```|~~~)\w*\s*\{/m.test(text)) return finding;
  return {
    ...finding,
    message: "the reply is inside a Markdown code fence; keep only the JSON, or ask the model for bare JSON",
  };
}

function inPatch({ line, message, path, ...finding }: Finding): Finding {
  const subject = path === undefined ? "" : `, ${path}`;
  return {
    ...finding,
    ...(path !== undefined && { path }),
    message: `patch line ${line}${subject}: ${message}`,
    pointer: "/patch",
  };
}

function echoFindings({ envelope }: Terms, fields: Record<string, unknown>): Finding[] {
  // Neither value is quoted: a command may hold a secret.
  return (["job_id", "test_command"] as const)
    .filter((key) => typeof fields[key] === "string" && fields[key] !== envelope[key])
    .map((key) =>
      error(`${key}_mismatch`, `the proposal's ${key} is not the envelope's`, { pointer: jsonPointer(key) }),
    );
}

function contentFindings({ path, oldMode, newMode, binary }: FilePatch): Finding[] {
  const modes = [oldMode, newMode];
  if (modes.includes("120000"))
    return [error("special_file", `${path} is a symbolic link; only plain files may be proposed`, { path })];
  if (modes.includes("160000"))
    return [error("special_file", `${path} is a submodule; only plain files may be proposed`, { path })];
  return binary ? [error("binary_patch", `${path} has a binary change, which nobody could review`, { path })] : [];
}

function listedPaths(files: unknown): string[] {
  return Array.isArray(files) ? files.filter((each) => typeof each === "string").map(withoutDotSlash) : [];
}

/** `touched` is undefined where the patch could not be read at all. */
function listFindings(files: unknown, touched: readonly string[] | undefined): Finding[] {
  if (!Array.isArray(files) || !touched) return [];
  const [listed, real] = [new Set(listedPaths(files)), new Set(touched)];
  const differ = (path: string, message: string) => error("files_mismatch", message, { path, pointer: "/files" });
  return [
    ...touched
      .filter((path) => !listed.has(path))
      .map((path) => differ(path, `the patch touches ${path}, which files does not list`)),
    ...[...listed]
      .filter((path) => !real.has(path))
      .map((path) => differ(path, `files lists ${path}, which the patch does not touch`)),
  ];
}

function* scopeFindings(
  { envelope, allows, forbids, maxFiles }: Terms,
  files: readonly FilePatch[],
  claimed: readonly string[],
): Generator<Finding> {
  if (claimed.length > maxFiles) {
    yield error(
      "too_many_files",
      `the proposal names ${claimed.length} files, and the limit is ${maxFiles}; the envelope's constraints.max_files sets it`,
    );
  }
  for (const path of claimed) {
    if (unsafePathReason(path) !== undefined) continue;
    if (forbids(path)) yield error("denied_change", `${path} is under must_not_touch`, { path });
    else if (!allows(path)) {
      const folder = envelope.allowlist.find((entry) => path.startsWith(`${withoutDotSlash(entry)}/`));
      const hint = folder === undefined ? "" : `; "${folder}" is one path, and "${folder}/" all beneath it`;
      yield error("undeclared_change", `${path} is not in the allowlist${hint}`, { path });
    }
  }
  for (const { kind, from: path } of files) {
    if (kind !== "copy" || path === undefined || !forbids(path)) continue;
    yield error("denied_copy", `the patch copies ${path}, which is under must_not_touch`, { path });
  }
}
