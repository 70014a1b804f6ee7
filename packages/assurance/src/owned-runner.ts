import { ownedRunnerConfigSchema, parseDocument } from "@counterfoil/receipts/internal";
import { AssuranceError, attempt, type Failure, type Fault, isFailure } from "./failure.js";
import { type RootOption, readInside } from "./files.js";
import { openAssuranceSpec } from "./open.js";
import { getCoverageLedgers } from "./reports/ledgers.js";
import { beginAssuranceSession, checkAssuranceSession } from "./session.js";

/** Checks the specs and pins that a configuration lists. A stale subject fails only through a pin; the gate is stricter. */
export function runOwnedRunner(configPath: string, { root = "." }: RootOption = {}) {
  const config = readRunnerConfig(root, configPath);
  const specs = config.spec_paths.map((path) => checkSpec(root, path));
  const session_checks = config.session_pins.map(({ spec_path, pin_path }) => {
    const status = pinStatus(root, spec_path, pin_path);
    return { spec_path, pin_path, status, blocking: status !== "unchanged" };
  });
  const blocked = specs.some(({ errors }) => errors.length > 0) || session_checks.some(({ blocking }) => blocking);
  return {
    owned_runner_receipt_format_version: "0.1",
    execution_authority: config.execution_authority,
    github_hosted_ci: config.github_hosted_ci,
    blocking_verdict: blocked ? ("fail" as const) : ("pass" as const),
    validation_policy: "structural_validation_blocks",
    ledger_policy: "informational_never_threshold",
    specs,
    session_checks,
  };
}

function readRunnerConfig(root: string, path: string) {
  const file = attempt(() => readInside(root, path));
  if (isFailure(file)) throw new AssuranceError("invalid_owned_runner_config", file.message, { path });
  const parsed = parseDocument(ownedRunnerConfigSchema, file.bytes);
  if (parsed.ok) return parsed.value;
  const message = `${path} is not a valid owned-runner configuration`;
  throw new AssuranceError("invalid_owned_runner_config", message, { path, errors: parsed.findings });
}

function checkSpec(root: string, path: string) {
  const unpinned = { subject_binding: null, session_id: null };
  const asFault = ({ code, message }: Failure): Fault => ({ code, message });
  const spec = attempt(() => openAssuranceSpec(path, { root }));
  if (isFailure(spec)) {
    const errors = spec.errors ?? [asFault(spec)];
    return { path, structurally_valid: false, ...unpinned, traceability: null, execution: null, errors };
  }
  const pin = attempt(() => beginAssuranceSession(spec));
  const ledgers = getCoverageLedgers(spec);
  const { total_criteria, traceable_criteria } = ledgers.criterion_traceability;
  const { total_obligations, executed_obligations, receipt_source } = ledgers.execution;
  return {
    path,
    structurally_valid: true,
    ...(isFailure(pin) ? unpinned : { subject_binding: pin.subject_binding, session_id: pin.session_id }),
    traceability: { total_criteria, traceable_criteria },
    execution: { total_obligations, executed_obligations, receipt_source },
    errors: isFailure(pin) ? [asFault(pin)] : [],
  };
}

function pinStatus(root: string, specPath: string, pinPath: string): string {
  const pin = attempt(() => readInside(root, pinPath));
  if (isFailure(pin)) return `owned_runner_${pin.code}:${pinPath}`;
  const check = attempt(() => checkAssuranceSession(specPath, { root, pin: pin.bytes }));
  return isFailure(check) ? check.code : check.status;
}
