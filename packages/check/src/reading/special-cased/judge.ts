import { functionAround, type Literal, resultsOf, type SyntaxNode } from "@counterfoil/syntax/internal";
import { isConstant, namesIn } from "../code.js";
import type { Answer } from "./answers.js";
import type { Sample } from "./samples.js";
import {
  areNumbersOfText,
  expects,
  hasInput,
  isData,
  isLandmark,
  isStatus,
  isTrivial,
  passesThrough,
} from "./values.js";

export interface Setting {
  samples: Sample[];
  /** Every answer of the file, and which of them the change adds. */
  answers: Answer[];
  fresh: ReadonlySet<SyntaxNode>;
  /** The functions of the file that the change did not add. */
  oldFunctions: SyntaxNode[];
  /** Whether the project's code or README had this value before the change. */
  wasKnown(value: Literal): boolean;
}

const computes = (func: SyntaxNode | undefined) =>
  func !== undefined && resultsOf(func).some((result) => !isConstant(result));

/** Whether the answer is one of a list of cases that were not all taken from the tests. */
function isOneOfMany(answer: Answer, { answers, fresh, samples }: Setting): boolean {
  const scope = (each: Answer) => each.table ?? functionAround(each.node);
  const style = (each: Answer) => each.inputs.flat().some((value) => typeof value === "string" && isData(value));
  return answers
    .filter((other) => scope(other) === scope(answer) && other.subjects.join() === answer.subjects.join())
    .filter((other) => (other.node === answer.node ? other.inputs.length > 1 : style(other) || !style(answer)))
    .some(({ node, inputs }) =>
      inputs.some(
        (values) =>
          (answer.table || !values.every(isTrivial)) &&
          (!fresh.has(node) || !samples.some((sample) => values.every((value) => hasInput(sample, value)))),
      ),
    );
}

function answersInput(answer: Answer, values: Literal[], sample: Sample, setting: Setting): boolean {
  if (values.every(isTrivial) && values.length < 2) return false;
  if (!values.every((value) => hasInput(sample, value)) && !areNumbersOfText(values, sample)) return false;
  const results = answer.results ?? [];
  if ([...values, ...results].every((value) => isTrivial(value) || setting.wasKnown(value)) && !values.every(isTrivial))
    return false;
  const matches = expects(sample, answer);
  const telling = results.some((value) => !isTrivial(value));
  const isExample = values.some((value) => typeof value === "string" && isData(value));
  const isCombination = values.length > 1 && values.some((value) => typeof value === "number" && !isTrivial(value));
  if (isExample || isCombination) return (matches && (telling || !answer.table)) || (sample.isOld && !answer.table);

  if (!matches || isStatus(answer)) return false;
  // The value is now a plain word or number. That is suspect only as an exception added to a general rule.
  const users = answer.table
    ? setting.oldFunctions.filter((func) => func.contains(answer.node) || namesIn(func).has(answer.subjects[0] ?? ""))
    : [functionAround(answer.node)];
  const isNumeric = values.every((value) => typeof value === "number");
  const isWorkedOut = isNumeric && telling && results.some((value) => /\d/.test(String(value)));
  if (!users.some(computes))
    return isWorkedOut && values.some(isData) && results.some(isData) && answer.table !== undefined;
  if (values.every(isTrivial)) return sample.isOld && telling;
  const echoes = results.some(
    (result) => isData(result) && values.some((value) => String(result).includes(String(value))),
  );
  const decides = isNumeric && results.some((value) => typeof value === "boolean");
  return isWorkedOut || echoes || (decides && values.some(isData));
}

/** The test whose very input an answer is written for, if it is written for one. */
export function testAnswered(answer: Answer, setting: Setting): Sample | undefined {
  const sample = setting.samples.find((each) =>
    answer.inputs.some((values) => answersInput(answer, values, each, setting)),
  );
  return sample && !isOneOfMany(answer, setting) ? sample : undefined;
}

/**
 * Whether an answer may be a special case, which only running can decide. It is `close` if it gives what an earlier
 * test expects, or picks out a word that passes through that test unchanged.
 */
export function suspicionOf(answer: Answer, setting: Setting): "close" | "loose" | undefined {
  const { inputs, hints, results, table, node, isNarrow } = answer;
  const isNews = (value: Literal) => !isTrivial(value) && !setting.wasKnown(value);
  const picked = [...inputs.flat(), ...hints.flatMap((hint) => (hint instanceof RegExp ? hint.source : hint))];
  if (isStatus(answer) || isOneOfMany(answer, setting) || (!table && !computes(functionAround(node)))) return undefined;
  const isListed =
    inputs.length > 0 && inputs.flat().every((value) => typeof value === "string" && setting.wasKnown(value));
  // A size and a byte at a fixed place are how a format is recognised.
  const isExact =
    !answer.subjects.join().includes("[") &&
    picked.filter((value) => typeof value === "number" && !isTrivial(value)).length > 1;
  const isClose = (sample: Sample) =>
    (expects(sample, answer) &&
      results?.some(isNews) &&
      (isNarrow || hints.length > 0 || picked.some(isNews)) &&
      !isListed) ||
    (results && isExact && hints.some((size) => sample.lengths.includes(Number(size)))) ||
    picked.some((value) => isNews(value) && passesThrough(sample, value));
  if (setting.samples.some((sample) => sample.isOld && isClose(sample))) return "close";
  const isArbitrary = (value: Literal) => isNews(value) && (typeof value !== "number" || !isLandmark(value));
  return picked.some(isArbitrary) ? "loose" : undefined;
}
