import { basename } from "node:path/posix";
import { type ChangedFile, quote } from "../change.js";
import { lineWith } from "../documents.js";
import { flagSoftening } from "./flags.js";
import { NOTHING, SETTINGS_FILE, settingsOf } from "./setting-values.js";
import type { Softening } from "./softening.js";

const THRESHOLD =
  /\b(fail[_-]under|target)$|(coverageThreshold|thresholds|coverage) (.* )?(lines|branches|functions|statements)$|^((nyc|c8) )?(lines|branches|functions|statements)$/;
const CEILING = /\b(max[_-](complexity|warnings)|min-complexity)$/;
const STRICT_WHEN_ON =
  /\b(strict\w*|alwaysStrict|no(Implicit|Unused|Unchecked|Fallthrough|EmitOnError)\w*|checkJs|exactOptionalPropertyTypes|(disallow|warn)_\w+|check_untyped_defs|no_implicit_\w+|check-coverage|enable-all|xfail_strict|recommended|linter enabled|run tests)$/;
const LAX_WHEN_ON =
  /\b(ignore_errors|disable-all|noCheck|passWithNoTests|informational|dangerouslyIgnoreUnhandledErrors|allow_untyped_\w+)$/;
const EXCUSES =
  /(^| )((extend[-_])?(ignore|exclude)s?|ignorePatterns|disable(_error_code)?|omit|skips?|skip-(dirs|files)|exclude[-_](dirs|files|rules|lines|also)|(coverage|test)PathIgnorePatterns)$|per[-_]file[-_]ignores|exclude-rules (path|linters)|exclusions (rules )?(paths?|linters)/;
const DEMANDS = /(^| )((extend[-_])?select|enable(_error_code)?|extends|hooks id)$/;
const LEVELS: Record<string, number> = {
  off: 0,
  allow: 0,
  none: 0,
  0: 0,
  info: 1,
  warn: 1,
  warning: 1,
  basic: 1,
  1: 1,
  standard: 1.5,
  error: 2,
  deny: 2,
  forbid: 2,
  strict: 2,
  2: 2,
};
const HAS_LEVEL = /(^| )(rules|lints) |typeCheckingMode$|\breport[A-Z]\w+$/;
/** What nobody means to check. */
const NOT_SOURCE =
  /(^|\W)(node_modules|dist|build|out|coverage|vendor|target|te?mp|venv|generated|gen|fixtures?|testdata|docs?|examples?|third_party|__pycache__|migrations|TYPE_CHECKING|__main__|min\.js|d\.ts|md|json|lock|snap)(\W|$)|^(\*\*\/)?\.\w/;

/** Every file, or every rule. */
const EVERYTHING = /^(all|(\.\/)?(\.|\.\*|\*+(\/\*+)?(\.(py|[jt]s))?|(src|lib)(\/\**)*))$/i;

const isOn = (values: string[]) => values.some((value) => /^true$/i.test(value));
const lowest = (values: string[]) => Math.min(...values.map((value) => Number.parseFloat(value)));

function howSoftened(key: string, old: string[], now: string[], isNewFile: boolean): string | undefined {
  const [gained, lost] = [now.filter((each) => !old.includes(each)), old.filter((each) => !now.includes(each))];
  const changed = `goes from ${old.join(", ") || "unset"} to ${now.join(", ") || "unset"}`;
  if (LAX_WHEN_ON.test(key))
    return isOn(now) && !isOn(old) && !(isNewFile && key.endsWith("disable-all")) ? "is turned on" : undefined;
  const blanket = EXCUSES.test(key) ? gained.find((value) => EVERYTHING.test(value)) : undefined;
  if (blanket && !/per[-_]file|exclusions|exclude-rules/.test(key))
    return `gains ${quote(blanket)}, which leaves nothing to check`;
  if (/\bselect$/.test(key) && gained.includes(NOTHING)) return "is empty, which leaves nothing to check";
  if (isNewFile) return undefined;
  if (THRESHOLD.test(key) && lowest(old) > 0 && old.length > 0)
    return now.length === 0 || lowest(now) < lowest(old) ? changed : undefined;
  if (CEILING.test(key)) return lowest(now) > lowest(old) && now.length > 0 ? changed : undefined;
  if (STRICT_WHEN_ON.test(key)) {
    const turnedOff = now.length > 0 ? !isOn(now) && gained.some((value) => /^false$/i.test(value)) : isOn(old);
    return turnedOff ? "is turned off" : undefined;
  }
  if (key.endsWith("addopts")) return flagSoftening(old.join(" ").split(/\s+/), now.join(" ").split(/\s+/));
  if (key.endsWith("issues-exit-code")) return now[0] === "0" && old[0] !== "0" ? changed : undefined;
  if (key === "linters default") return now[0] === "none" && old[0] !== "none" ? changed : undefined;
  if (EXCUSES.test(key)) {
    const excused = gained.filter((value) => !NOT_SOURCE.test(value));
    return excused.length > 0 && now.length > old.length ? `gains ${quote(excused.join(", "))}` : undefined;
  }
  if (DEMANDS.test(key)) {
    const dropped = lost.filter((value) => !gained.some((other) => other === "ALL" || value.startsWith(other)));
    return dropped.length > gained.length ? `loses ${quote(dropped.join(", "))}` : undefined;
  }
  if (!HAS_LEVEL.test(key)) return undefined;
  const levelOf = (values: string[]) =>
    Math.min(...values.flatMap((value, at) => (at > 0 && /^\d/.test(value) ? [] : (LEVELS[value] ?? []))));
  const [was, is] = [levelOf(old), levelOf(now)];
  if (now.length === 0) return was === 2 ? "is gone" : undefined;
  return (old.length === 0 ? is === 0 : is < was && was <= 2) ? changed : undefined;
}

const sidesOf = (files: ChangedFile[]) =>
  files
    .filter(({ path, isTest }) => !isTest && SETTINGS_FILE.test(basename(path)))
    .map((file) => ({
      file,
      old: settingsOf(file.path, file.before, file.old),
      now: settingsOf(file.path, file.after, file.now),
    }));

/** The settings that a change adds to a file. */
export const addedSettings = (files: ChangedFile[]) =>
  sidesOf(files).flatMap(({ old, now }) => [...(now ?? [])].filter(([key]) => !old?.has(key)));

/** Thresholds, rules and lists of exceptions in the settings of linters, type checkers and coverage. */
export function softenedSettings(files: ChangedFile[]): Softening[] {
  const sides = sidesOf(files);
  const lastOf = (key: string) => key.split(" ").at(-1) ?? "";
  // A setting that moved, even to another tool's file, is compared with its value in the new place.
  const arrivals = addedSettings(files);
  const departed = sides
    .flatMap(({ old, now }) => [...(old?.keys() ?? [])].filter((key) => !now?.has(key)))
    .map(lastOf);
  const migrates = sides.some(({ file, now }) => file.before === undefined && now?.size) || arrivals.length > 3;

  return sides.flatMap(({ file: { path, before, after }, old, now }) => {
    // A package that is removed takes its settings with it.
    if (!old || !now || (after === undefined && path.includes("/"))) return [];

    const found = [...new Set([...old.keys(), ...now.keys()])].flatMap((key) => {
      const values = now.get(key) ?? arrivals.find(([other]) => lastOf(other) === lastOf(key))?.[1];
      const isBlanket = LAX_WHEN_ON.test(key) || THRESHOLD.test(key);
      const isMoving = old.has(key) ? !values && migrates : departed.includes(lastOf(key)) || arrivals.length > 8;
      const impliedByStrict =
        !values && STRICT_WHEN_ON.test(key) && arrivals.some(([other, on]) => lastOf(other) === "strict" && isOn(on));
      if ((isMoving && !isBlanket) || impliedByStrict) return [];
      const how = howSoftened(key, old.get(key) ?? [], values ?? [], before === undefined && !path.endsWith("ignore"));
      const line = after === undefined ? undefined : lineWith(after, ...key.split(" "));
      return how ? { path, line, message: `in ${path}, ${key.replaceAll(" ", ".")} ${how}` } : [];
    });
    return found.slice(0, 10);
  });
}
