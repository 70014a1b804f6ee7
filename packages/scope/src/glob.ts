import picomatch from "picomatch";
import { refusal } from "./refusal.js";

/** Each further star multiplies the worst case of a regular expression by the length of the name. */
const MAX_INNER_STARS = 3;

export const ANY_FOLDERS = Symbol("**");

/** What one step of a path must be: this very name, a name of this form, or any number of steps. */
export type Step = string | RegExp | typeof ANY_FOLDERS;

export function compileStep(segment: string, pattern: string): Step {
  if (/^\*{2,}$/.test(segment)) return ANY_FOLDERS;
  const tokens = segment.match(/\\.|\*+|./gsu) ?? [];
  const literal = (token: string) => token.replace(/^\\(?=.)/s, "");
  const isWild = (token: string) => token === "?" || token.startsWith("*");
  if (!tokens.some(isWild)) return tokens.map(literal).join("");

  if (tokens.slice(0, -1).filter((token) => token.startsWith("*")).length > MAX_INNER_STARS) {
    throw refusal(pattern, `could take seconds to match; use at most ${MAX_INNER_STARS} * before the end of a name`);
  }
  // picomatch gives meaning to more punctuation than we do, but hands \xHH on to its regular expression untouched.
  const inert = (text: string) =>
    text.replace(/[^\w\u0080-\uffff]/g, (mark) => `\\x${mark.charCodeAt(0).toString(16).padStart(2, "0")}`);
  const glob = tokens.map((token) => (isWild(token) ? token.charAt(0) : inert(literal(token)))).join("");
  return picomatch.makeRe(glob, { dot: true, fastpaths: false, flags: "su", windows: false });
}

/** Only the latest `**` ever needs to take more, so the time is at most steps × names. */
export function matchSteps(steps: readonly Step[], names: readonly string[]): boolean {
  let step = 0;
  let retry: { step: number; name: number } | undefined;
  for (let name = 0; name < names.length; ) {
    const wanted = steps[step];
    const actual = names[name] ?? "";
    if (wanted === ANY_FOLDERS) retry = { step: ++step, name };
    else if (typeof wanted === "string" ? wanted === actual : wanted?.test(actual)) [step, name] = [step + 1, name + 1];
    else if (retry) [step, name] = [retry.step, ++retry.name];
    else return false;
  }
  return steps.slice(step).every((each) => each === ANY_FOLDERS);
}

/** Whether the folder with these names, or anything beneath it, could match. */
export function couldMatchWithin(steps: readonly Step[], names: readonly string[]): boolean {
  for (const [index, name] of names.entries()) {
    const wanted = steps[index];
    if (wanted === ANY_FOLDERS) return true;
    if (typeof wanted === "string" ? wanted !== name : !wanted?.test(name)) return false;
  }
  return true;
}
