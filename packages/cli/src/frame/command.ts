export const EXIT = { ok: 0, fail: 1, usage: 2, stale: 3, commandFailed: 4, noVerdict: 5 } as const;

export interface Flag {
  help: string;
  /** The placeholder for its value, such as `DIR`. A flag without one is a switch. */
  value?: string;
  repeats?: true;
  required?: true;
}

export type Flags = Record<string, Flag>;

type ValueOf<F extends Flag> = F extends { value: string }
  ? F extends { repeats: true }
    ? string[]
    : string
  : boolean;

export type FlagValues<F extends Flags> = {
  [Name in keyof F]: F[Name] extends { required: true } ? ValueOf<F[Name]> : ValueOf<F[Name]> | undefined;
} & { json: boolean | undefined };

/** `name` is required, `name?` optional, `name...` takes one or more, and `name...?` any number. */
type OperandValues<O extends readonly string[]> = O extends readonly [infer First, ...infer Rest extends string[]]
  ? First extends `${string}...?`
    ? string[]
    : First extends `${string}...`
      ? [string, ...string[]]
      : [First extends `${string}?` ? string | undefined : string, ...OperandValues<Rest>]
  : [];

export interface Invocation<F extends Flags, O extends readonly string[]> {
  flags: FlagValues<F>;
  operands: OperandValues<O>;
  /** What followed `--`. */
  command: string[];
  /**
   * Takes over INT, QUIT, TERM and HUP. The signal aborts with the name as its reason, the command winds down,
   * and we exit with 128 + n. A child that shares our terminal gets Ctrl-C from there, and decides what it means.
   */
  interruption(options?: { leaveKeysToChild: boolean }): AbortSignal;
}

/** What a command has to say. Lines are escaped for the terminal, and a leading `[PASS]` or the like is coloured. */
export interface Outcome {
  exit: number;
  /** Printed in place of `stdout` and `document` under `--json`. */
  json: unknown;
  stdout?: string[];
  stderr?: string[];
  /** Text in a format of its own, written to stdout as it is. */
  document?: string;
}

export interface Command<F extends Flags = Flags, O extends readonly string[] = readonly string[]> {
  operands?: O;
  flags: F;
  /** Whether a command follows `--`. */
  wraps?: "required" | "optional";
  /** What follows the program's name in one typical use. */
  example: string;
  /** Exit codes for our own errors, where a protocol fixes others than 2 and 5. */
  errorExits?: { usage?: number; noVerdict?: number };
  run(invocation: Invocation<F, O>): Outcome | Promise<Outcome>;
}

export function defineCommand<const F extends Flags, const O extends readonly string[] = []>(
  command: Command<F, O>,
): Command {
  // The frame checks flags and operands against this very definition before it calls `run`.
  return command as unknown as Command;
}

export interface CommandEntry {
  /** One to three words, as typed. */
  name: string;
  summary: string;
  load(): Promise<{ default: Command }>;
}

export interface CommandGroup {
  /** `NAME --help` lists its commands. */
  name: string;
  summary: string;
  commands: CommandEntry[];
}

export interface Program {
  name: string;
  purpose?: string;
  /** The first holds the everyday commands. */
  groups: CommandGroup[];
}
