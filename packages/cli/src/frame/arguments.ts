import { parseArgs } from "node:util";
import { closestName, UsageError } from "@counterfoil/core/internal";
import type { Command, Flags } from "./command.js";

export const JSON_FLAG: Flags = { json: { help: "Print exactly one JSON value on stdout" } };

const misuse = (message: string) => new UsageError("usage", message);

export function didYouMean(typed: string, known: string[], prefix = ""): string {
  const near = closestName(typed, known);
  return near === undefined ? "" : `; did you mean ${prefix}${near}?`;
}

/** Checks a command line against the command's definition. Values stay strings, so `007` keeps its zeros. */
export function readArguments(definition: Command, args: string[], wrapped: string[]) {
  const known = { ...definition.flags, ...JSON_FLAG };
  const options = Object.fromEntries(
    Object.entries(known).map(([name, flag]) => [
      name,
      { type: flag.value ? ("string" as const) : ("boolean" as const), multiple: flag.repeats === true },
    ]),
  );
  const { values, positionals, tokens } = parseArgs({ args, options, strict: false, tokens: true });

  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const flag = Object.hasOwn(known, token.name) ? known[token.name] : undefined;
    if (!flag) throw misuse(`unknown flag ${token.rawName}${didYouMean(token.name, Object.keys(known), "--")}`);
    if (!flag.value && token.value !== undefined) throw misuse(`${token.rawName} takes no value`);
    if (flag.value && (token.value === undefined || (!token.inlineValue && /^--[\w-]+(=|$)/.test(token.value)))) {
      throw misuse(`${token.rawName} needs a value: ${token.rawName} ${flag.value}`);
    }
    // An unset shell variable must not come to mean the current folder.
    if (token.value === "" && /^(DIR|FOLDER|CORPUS|FILE|PATH|PATCH|\w+\.\w+)$/.test(flag.value ?? "")) {
      throw misuse(`${token.rawName} takes a path, and was given an empty one`);
    }
  }
  // With no command to wrap, `--` only ends the flags.
  const operands = definition.wraps ? positionals : [...positionals, ...wrapped];
  const hasValues = tokens.some((token) => token.kind === "option" && token.value !== undefined);
  checkOperands(definition, operands, wrapped.length > 0, hasValues);
  for (const [name, flag] of Object.entries(known)) {
    if (flag.required && values[name] === undefined) throw misuse(`--${name} ${flag.value} is required`);
  }
  if (definition.wraps === "required" && wrapped.length === 0) throw misuse("give the command to run after --");
  return { flags: values, operands, command: definition.wraps ? wrapped : [] };
}

function checkOperands(
  { operands: names = [], wraps }: Command,
  operands: string[],
  hasCommand: boolean,
  hasValues: boolean,
): void {
  const missing = names[operands.length];
  if (missing !== undefined && !missing.endsWith("?")) throw misuse(`missing ${missing.replace("...", "")}`);
  const extra = operands[names.length];
  if (extra !== undefined && !names.at(-1)?.includes("...")) {
    const taken = names.length > 0 ? `one ${names.join(" and one ").replaceAll("?", "")}` : "flags";
    const otherwise = hasValues ? "quote a value with spaces or wildcards" : `this command takes only ${taken}`;
    const advice = wraps && !hasCommand ? "the command to run goes after --" : otherwise;
    throw misuse(`unexpected argument "${extra}"; ${advice}`);
  }
}

/** A flag's value as a number above zero, such as seconds. */
export function positiveNumber(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw misuse(`--${flag} takes a number above 0, not "${text}"`);
}

/** A flag's value as a whole number from 1. */
export function positiveInteger(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,9}$/.test(text) && Number(text) > 0) return Number(text);
  throw misuse(`--${flag} takes a whole number from 1, not "${text}"`);
}

/** A value from a closed list. `label` is how the user knows it, such as `--format`. */
export function oneOf<const T extends string>(label: string, text: string, allowed: readonly T[]): T {
  const match = allowed.find((each) => each === text);
  if (match !== undefined) return match;
  throw misuse(`${label} is one of ${allowed.join(", ")}, not "${text}"${didYouMean(text, [...allowed])}`);
}
