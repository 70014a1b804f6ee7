import { type Failure, type Fault, toFailure } from "@counterfoil/assurance/internal";
import { isCounterfoilError } from "@counterfoil/core/internal";
import { type Command, defineCommand, EXIT, type Flags, type Outcome } from "../../frame/command.js";
import { findingLines } from "../record/finding-lines.js";

export const ROOT_FLAG = {
  root: { value: "DIR", help: "The folder that paths start from and may not leave (default: the current one)" },
} as const satisfies Flags;

export const MUTANTS_FLAG = {
  mutants: { value: "COUNT", help: "The most mutants to plant for one criterion (default: 40)" },
} as const satisfies Flags;

const EXITS: Record<string, number> = {
  invalid_argument: EXIT.usage,
  session_pin_required: EXIT.usage,
  subject_document_digest_mismatch: EXIT.stale,
};

/** The AssuranceSpec format gives every failure the exit code 1, and a JSON form that lists its causes. */
export function defineSpecCommand<const F extends Flags, const O extends readonly string[] = []>(
  command: Command<F, O>,
): Command {
  return defineCommand<F, O>({
    ...command,
    errorExits: { noVerdict: EXIT.fail },
    async run(invocation) {
      try {
        return await command.run(invocation);
      } catch (error) {
        if (!isCounterfoilError(error) || error.name === "UsageError") throw error;
        return refusal(toFailure(error));
      }
    },
  });
}

export function refusal(failure: Failure): Outcome {
  const { code, message, path, errors = [] } = failure;
  const exit = EXITS[code] ?? EXIT.fail;
  return {
    exit,
    json: failure,
    stderr: [`[${exit === EXIT.stale ? "STALE" : "FAIL"}] ${message} [${code}]`, ...faultLines(errors, path)],
  };
}

export function faultLines(faults: Fault[], file: string | undefined): string[] {
  return findingLines(
    faults.map(({ path: _, ...fault }) => ({ severity: "error", message: "", ...fault })),
    file,
  );
}
