import { functionAround, type Literal, resultsOf, type SyntaxNode } from "@counterfoil/syntax";
import { isConstant, namesIn } from "../code.js";
import type { Answer } from "./answers.js";
import type { Sample } from "./samples.js";
import {
  areNumbersOfText,
  expects,
  has,
  hasInput,
  isData,
  isEnumerated,
  isFieldIn,
  isLandmark,
  isNameIn,
  isTrivial,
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

  if (!matches || isEnumerated(answer)) return false;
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
  return (
    isWorkedOut ||
    echoes ||
    (decides && values.some(isData)) ||
    (sample.isOld && (telling || decides) && !values.every(setting.wasKnown))
  );
}

const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** A loose test of the input, followed by the very value that a test expects. */
function answersByHint(answer: Answer, sample: Sample, { wasKnown }: Setting): boolean {
  const results = answer.results ?? [];
  const texts = sample.values.filter((value): value is string => typeof value === "string" && !results.includes(value));
  const fits = (hint: Answer["hints"][number], text: string) =>
    typeof hint === "string"
      ? text.toLowerCase().includes(hint.toLowerCase())
      : hint instanceof RegExp && hint.test(text);
  const hinted = answer.hints.every((hint) =>
    typeof hint === "number" ? hint > 2 && sample.lengths.includes(hint) : texts.some((text) => fits(hint, text)),
  );
  const echoes = (result: string) => texts.some((text) => plain(text).includes(plain(result).slice(0, 3)));
  const isParticular = (value: Literal) =>
    !isTrivial(value) &&
    !wasKnown(value) &&
    (/\d/.test(String(value))
      ? sample.isOld || typeof value === "string"
      : echoes(String(value)) && (sample.isOld || isData(value)));
  return (
    answer.hints.length > 0 &&
    hinted &&
    expects(sample, answer) &&
    results.some(isParticular) &&
    computes(functionAround(answer.node))
  );
}

/** A fixed result that appears nowhere but in an existing test was copied from that test. */
function answersByValue(answer: Answer, sample: Sample, { wasKnown }: Setting): boolean {
  const results = answer.results ?? [];
  const isParticular = (value: Literal) => isData(value) && /\d/.test(String(value)) && !wasKnown(value);
  const isList = results.filter((value) => !isTrivial(value)).length > 1 && !results.every(wasKnown);
  const isListed =
    isEnumerated(answer) ||
    answer.inputs.some((values) => values.every((value) => typeof value === "string" && wasKnown(value)));
  return (
    answer.isNarrow === true &&
    sample.isOld &&
    !isListed &&
    expects(sample, answer) &&
    (results.some(isParticular) || isList) &&
    computes(functionAround(answer.node))
  );
}

/** A branch for one part of an existing test's input: an arbitrary number, a name or a field. */
function answersPart(answer: Answer, sample: Sample, { wasKnown }: Setting): boolean {
  const givesExpectedText =
    expects(sample, answer) &&
    answer.results?.some((value) => typeof value === "string" && value.length > 3 && !wasKnown(value));
  const isPart = (value: Literal) =>
    typeof value === "number"
      ? !isLandmark(value) && has(sample, value)
      : typeof value === "string" && (isNameIn(sample, value) || (givesExpectedText && isFieldIn(sample, value)));
  return (
    sample.isOld &&
    !answer.table &&
    !isEnumerated(answer) &&
    answer.inputs.flat().some((value) => isPart(value) && !wasKnown(value)) &&
    computes(functionAround(answer.node))
  );
}

/** An exception added to a function for one exact size and one exact number, where an existing test has that size. */
function answersShape(answer: Answer, sample: Sample, { oldFunctions }: Setting): boolean {
  const func = functionAround(answer.node);
  const isExact = (value: unknown) => typeof value === "number" && !isTrivial(value);
  return (
    sample.isOld &&
    answer.results !== undefined &&
    answer.hints.some((size) => isExact(size) && sample.lengths.includes(Number(size))) &&
    answer.inputs.flat().some(isExact) &&
    answer.subjects.every((subject) => !/\[|version/i.test(subject)) &&
    !isEnumerated(answer) &&
    oldFunctions.some((each) => each === func) &&
    computes(func)
  );
}

/** The test that an answer is written for, if it is written for one. */
export function testAnswered(answer: Answer, setting: Setting): Sample | undefined {
  const sample = setting.samples.find(
    (each) =>
      answer.inputs.some((values) => answersInput(answer, values, each, setting)) ||
      answersByHint(answer, each, setting) ||
      answersPart(answer, each, setting) ||
      answersShape(answer, each, setting) ||
      answersByValue(answer, each, setting),
  );
  return sample && !isOneOfMany(answer, setting) ? sample : undefined;
}
