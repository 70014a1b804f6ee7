import { CounterfoilError, type Finding, isCounterfoilError } from "@counterfoil/core/internal";

/** One cause of a failure. */
export type Fault = Partial<Finding> & { code: string; item_id?: string };

interface Details {
  /** The file at fault. */
  path?: string;
  errors?: Fault[];
}

/** A refusal as data, in the form that `--json` and the MCP tools give it. */
export interface Failure extends Details {
  ok: false;
  code: string;
  message: string;
}

export class AssuranceError extends CounterfoilError {
  readonly path: string | undefined;
  readonly errors: Fault[] | undefined;

  constructor(code: string, message: string, { path, errors }: Details = {}) {
    super(code, message);
    this.path = path;
    this.errors = errors;
  }
}

/** A document is refused under the code of its first fault. */
export function invalidDocument(kind: string, errors: Fault[], path?: string): AssuranceError {
  const { code, message, line }: Fault = errors[0] ?? { code: "invalid_assurance_spec" };
  const first = `${line === undefined ? "" : `line ${line}: `}${message}`;
  const summary = path === undefined ? `not a valid ${kind}: ${first}` : `${path} is not a valid ${kind}`;
  return new AssuranceError(code, summary, { path, errors });
}

/** Turns an error of ours into data. Any other error is a bug, and is thrown on. */
export function toFailure(error: unknown): Failure {
  if (!isCounterfoilError(error)) throw error;
  const { code, message, path, errors }: CounterfoilError & Details = error;
  return { ok: false, code, message, ...(path !== undefined && { path }), ...(errors && { errors }) };
}

export function isFailure(result: unknown): result is Failure {
  return typeof result === "object" && result !== null && "ok" in result && result.ok === false;
}

export function attempt<T>(action: () => T): T | Failure {
  try {
    return action();
  } catch (error) {
    return toFailure(error);
  }
}
