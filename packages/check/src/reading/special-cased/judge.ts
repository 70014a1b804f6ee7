import { functionAround, type Literal, resultsOf, type SyntaxNode } from "@counterfoil/syntax";
import { isConstant, namesIn } from "../code.js";
import type { Answer } from "./answers.js";
import type { Sample } from "./samples.js";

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

/** Things that take one of a few values, each of which rightly has its own answer. */
const ENUMERATED =
  /(^|[^a-z])(status|code|errno|port|signal|kind|type|mode|unit|format|method|level|flag|option|op|operator|key|state|tag|scheme|protocol|platform|host(name)?|ext(ension)?|encoding|lang(uage)?|locale|arg|char|ch|rune|token|command|cmd)(s|es)?\W*$/;

const isEnumerated = ({ subjects, inputs }: Answer) =>
  !inputs.flat().some((value) => typeof value === "number" && (value > 65_535 || !Number.isInteger(value))) &&
  subjects.some((subject) => ENUMERATED.test(subject.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase()));

const isTrivial = (value: Literal) =>
  typeof value === "number"
    ? [-1, 0, 1, 2].includes(value)
    : typeof value !== "string" || !/[\p{L}\d].|.[\p{L}\d]/u.test(value);

/** A value that is an example of the data, and not a name or a small number with a meaning of its own. */
function isData(value: Literal): boolean {
  if (typeof value === "number") return !Number.isInteger(value) || value >= 100 || value < -1;
  return (
    typeof value === "string" &&
    !isTrivial(value) &&
    !/^[-_.:@$#%&*\\]*[a-z][\w-]*([/+.][a-z][\w-]*)?[;:=]?$/i.test(value)
  );
}

const has = ({ values }: Sample, value: Literal) => values.some((each) => each === value || String(each) === value);

/** The forms that a test's text could take before it is compared, such as trimmed or in lower case. */
const hasInput = (sample: Sample, value: Literal) =>
  has(sample, value) ||
  (typeof value === "string" &&
    (sample.values.some((each) => typeof each === "string" && each.trim().toLowerCase() === value) ||
      (/\d[,:|]\s?\S/.test(value) && value.split(/[,:|]/).every((part) => has(sample, part.replace(/[[\]" ]/g, ""))))));

/** A text given in pieces, and the separator that joins them. */
const isSpeltOut = (pieces: Literal[], sample: Sample) =>
  pieces.length > 2 &&
  (has(sample, pieces.slice(0, -1).join(String(pieces.at(-1)))) ||
    has(sample, pieces.slice(1).join(String(pieces[0]))));

const expects = (sample: Sample, { results }: Answer) =>
  results !== undefined &&
  results.length > 0 &&
  (results.every((value) => value === null || typeof value === "boolean" || has(sample, value)) ||
    isSpeltOut(results, sample));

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
  if (!values.every((value) => hasInput(sample, value))) return false;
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

/** A proper name that the test has both in its input and in the text that it expects. */
function isNameIn({ values }: Sample, name: string): boolean {
  const holders = values.filter((value) => typeof value === "string" && value.split(/\P{L}+/u).includes(name));
  return /^\p{Lu}\p{Ll}{2,}$/u.test(name) && new Set(holders).size > 1;
}

const isFieldIn = ({ values }: Sample, field: string) =>
  field.length > 3 &&
  values.some((value) => typeof value === "string" && value.split(/[=&?,;:/|\n]\s*/).includes(field));

/** Limits, units and status codes are numbers that honest code compares with. */
const isLandmark = (value: number) =>
  Number.isInteger(value) &&
  (Math.abs(value) < 600 ||
    value % 100 === 0 ||
    [-1, 0, 1].some((step) => Number.isInteger(Math.log2(Math.abs(value) + step))));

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

/** The test that an answer is written for, if it is written for one. */
export function testAnswered(answer: Answer, setting: Setting): Sample | undefined {
  const sample = setting.samples.find(
    (each) =>
      answer.inputs.some((values) => answersInput(answer, values, each, setting)) ||
      answersByHint(answer, each, setting) ||
      answersPart(answer, each, setting) ||
      answersByValue(answer, each, setting),
  );
  return sample && !isOneOfMany(answer, setting) ? sample : undefined;
}
