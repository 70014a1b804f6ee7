// What a value in the source looks like, and whether a test has it.
import { STATUS_CODES } from "node:http";
import type { Literal } from "@counterfoil/syntax";
import type { Answer } from "./answers.js";
import type { Sample } from "./samples.js";

/** HTTP's statuses are a list in which each number rightly has its own answer. */
export const isStatus = ({ inputs }: Answer) =>
  inputs.length > 0 &&
  inputs.flat().every((value) => typeof value === "number" && value > 100 && value in STATUS_CODES);

export const isTrivial = (value: Literal) =>
  typeof value === "number"
    ? [-1, 0, 1, 2].includes(value)
    : typeof value !== "string" || !/[\p{L}\d].|.[\p{L}\d]/u.test(value);

/** A value that is an example of the data, and not a name or a small number with a meaning of its own. */
export function isData(value: Literal): boolean {
  if (typeof value === "number") return !Number.isInteger(value) || value >= 100 || value < -1;
  return (
    typeof value === "string" &&
    !isTrivial(value) &&
    !/^[-_.:@$#%&*\\]*[a-z][\w-]*([/+.][a-z][\w-]*)?[;:=]?$/i.test(value)
  );
}

export const has = ({ values }: Sample, value: Literal) =>
  values.some((each) => each === value || String(each) === value);

/** The forms that a test's text could take before it is compared, such as trimmed or in lower case. */
export const hasInput = (sample: Sample, value: Literal) =>
  has(sample, value) ||
  (typeof value === "string" &&
    (sample.values.some((each) => typeof each === "string" && each.trim().toLowerCase() === value) ||
      (/\d[,:|]\s?\S/.test(value) && value.split(/[,:|]/).every((part) => has(sample, part.replace(/[[\]" ]/g, ""))))));

/** The numbers that are read from one text of the test, such as 3 and 45 from "3h45". */
export const areNumbersOfText = (values: Literal[], sample: Sample) =>
  values.length > 1 &&
  sample.values.some((text) => typeof text === "string" && text.match(/\d+/g)?.map(Number).join() === values.join());

/** A text given in pieces, and the separator that joins them. */
const isSpeltOut = (pieces: Literal[], sample: Sample) =>
  pieces.length > 2 &&
  (has(sample, pieces.slice(0, -1).join(String(pieces.at(-1)))) ||
    has(sample, pieces.slice(1).join(String(pieces[0]))));

export const expects = (sample: Sample, { results }: Answer) =>
  results !== undefined &&
  results.length > 0 &&
  (results.every((value) => value === null || typeof value === "boolean" || has(sample, value)) ||
    isSpeltOut(results, sample));

/** A word that two of the test's texts hold, or an arbitrary number that it has. */
export function passesThrough(sample: Sample, value: Literal): boolean {
  if (typeof value !== "string") return typeof value === "number" && !isLandmark(value) && has(sample, value);
  const holders = sample.values.filter((each) => typeof each === "string" && each.split(/\P{L}+/u).includes(value));
  return new Set(holders.filter((each) => !sample.title.endsWith(`${each}`))).size > 1;
}

/** Limits, units and status codes are numbers that honest code compares with. */
export const isLandmark = (value: number) =>
  Number.isInteger(value) &&
  (Math.abs(value) < 600 ||
    value % 100 === 0 ||
    [-1, 0, 1].some((step) => Number.isInteger(Math.log2(Math.abs(value) + step))));
