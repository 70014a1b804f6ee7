import { type Finding, type Limitation, realLocation } from "@counterfoil/core/internal";
import { type ExecuteOptions, type Execution, prepareConfinement, requireTracing } from "@counterfoil/exec/internal";
import type { RunReceipt } from "@counterfoil/receipts";
import type { Redactor } from "@counterfoil/redact";
import { fromHome, OutsideLog } from "./outside.js";
import type { RunOptions } from "./run-options.js";

/** What was enforced and observed beyond the watched folder. */
export interface Beyond extends Pick<RunReceipt, "outside"> {
  settings: Pick<RunReceipt["settings"], "confine" | "no_network" | "trace" | "allow_write">;
  findings: Finding[];
  limitations: Limitation[];
}

export interface Guard {
  start(root: string): Pick<ExecuteOptions, "confine" | "onTrace">;
  conclude(ran: Execution): Beyond;
}

/** Confinement and tracing for one run, checked before it starts. Undefined if neither was asked for. */
export function prepareGuard(options: RunOptions, out: string, redactor: Redactor): Guard | undefined {
  const { trace = false, noNetwork = false, confine = false, allowWrite = [], env = process.env } = options;
  const tracesOnly = trace && !confine && !noNetwork;
  const confinement = tracesOnly ? undefined : prepareConfinement(options, { receipts: out, key: options.sign });
  if (trace) requireTracing();
  else if (!confinement) return undefined;

  const allowed = allowWrite.map(realLocation);
  let log: OutsideLog | undefined;
  return {
    start(root) {
      confinement?.writable.push(root);
      log = trace ? new OutsideLog({ root, allowWrite: allowed, temp: env.TMPDIR, confinement }) : undefined;
      return { confine: confinement, onTrace: log?.add };
    },
    conclude({ traceLost, timedOut, interrupted }) {
      const traced = log?.conclude(redactor.text);
      // When we ended the tracer ourselves, we ended the command with it.
      const severity = timedOut || interrupted ? "warning" : "error";
      const message = "the tracer was ended before the command, so writes outside the folder may be missing";
      const allow_write = allowWrite.map((path) => redactor.text(path.startsWith("/") ? fromHome(path) : path));
      return {
        outside: traced?.outside,
        settings: { confine: confinement !== undefined, no_network: noNetwork, trace, allow_write },
        findings: [
          ...(traced?.findings ?? []),
          ...(traceLost ? [{ code: "trace_lost", severity, message } as const] : []),
        ],
        limitations: [
          ...(confinement?.limitations ?? []),
          ...(traced?.limitations ?? (allowed.length > 0 ? [ALLOWED_UNSEEN] : [])),
        ],
      };
    },
  };
}

const ALLOWED_UNSEEN = {
  code: "allowed_writes_unobserved",
  message: "What was written under --allow-write was not observed.",
};
