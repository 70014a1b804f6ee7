import { type ChangeText, quote, surplus } from "../change.js";
import { lineWith } from "../documents.js";
import { flagSoftening, flagsFor } from "./flags.js";
import { invocationsOf, purposeByName, type ToolInvocation } from "./invocations.js";
import { CI_FILE, holdsScripts, scriptsOf } from "./scripts.js";
import { addedSettings } from "./settings.js";
import type { Softening } from "./softening.js";
import { narrowedTrigger } from "./triggers.js";

type Step = ToolInvocation & { path: string };

async function stepsIn(path: string, text: string | undefined): Promise<Step[]> {
  const scripts = text === undefined ? [] : scriptsOf(path, text);
  return (await Promise.all(scripts.map(invocationsOf))).flat().map((step) => ({ ...step, path }));
}

const TAKES_VALUE =
  /^(-[cnpoWrjf]|--(config|cov|cov-report|reporter|require|import|project|junitxml|manifest-path|target|features|rootdir|ext|format|out\w*|timeout|loader)|-(coverprofile|timeout|tags|o))$/;

/** The files and folders that a command is given. None means all. */
function targetsOf({ words, tool }: Step): string[] {
  const isTarget = (word: string, at: number) =>
    !/^[-$<{[]|^\d+$/.test(word) &&
    !TAKES_VALUE.test(words[at - 1] ?? "") &&
    (/[/.]|^(src|lib|tests?)$/.test(word) || (tool === "cargo test" && at === 0));
  const targets = words.filter(isTarget).map((word) => word.replace(/^\.\/|(^|\/)(\.\.\.|\*.*)$|\/$|^\.$/g, ""));
  return targets.some((target) => target === "" || target === "...") ? [] : targets;
}

function narrowing(old: Step, successors: Step[], paths: string[]): string | undefined {
  const [was, is] = [targetsOf(old), successors.map(targetsOf)];
  if (is.some((targets) => targets.length === 0)) return undefined;
  const within = (path: string, targets: string[]) => targets.some((target) => `${path}/`.startsWith(`${target}/`));
  const extensions = new Set(paths.filter((path) => within(path, is.flat())).map((path) => path.split(".").at(-1)));
  const isChecked = (path: string) =>
    extensions.has(path.split(".").at(-1)) &&
    (old.purpose !== "tests" ||
      /(^|[/_.])(test|spec)[_.][^/]*$/.test(path) ||
      /(^|\/)tests?\/[^/]*\.[cm]?[jt]s$/.test(path));
  const left = paths.find(
    (path) => isChecked(path) && (was.length === 0 || within(path, was)) && !within(path, is.flat()),
  );
  if (old.tool === "cargo test")
    return was.length === 0 ? `now runs only tests named ${is.flat().join(", ")}` : undefined;
  return left && (old.purpose === "tests" || was.length > 0 || old.words.includes("."))
    ? `no longer covers ${left}`
    : undefined;
}

/** Commands of CI and of the project's scripts that are gone, cannot fail, or ask for less. */
export async function softenedSteps({ files, head }: ChangeText): Promise<Softening[]> {
  const changed = files.filter(
    ({ path }) => holdsScripts(path) && !/(^|\/)(fixtures?|testdata|examples?)\//.test(path),
  );
  const before = (await Promise.all(changed.map(({ path, before }) => stepsIn(path, before)))).flat();
  const after = (await Promise.all(changed.map(({ path, after }) => stepsIn(path, after)))).flat();
  const keyOf = ({ tool, words, excuse, text, script }: Step) =>
    JSON.stringify([tool ?? text, words, Boolean(excuse), script.name]);
  const gone = surplus(before, after, keyOf).filter(({ tool, excuse }) => tool && !excuse);
  const runsChecks = ({ path }: { path: string }) =>
    CI_FILE.test(path) && before.some((step) => step.path === path && step.tool);
  const triggers = changed.filter(runsChecks).flatMap(narrowedTrigger);
  if (gone.length === 0) return triggers;
  const come = surplus(after, before, keyOf);
  const settled = flagsFor(addedSettings(files));
  const paths = await head.paths();
  const untouched = paths.filter((path) => CI_FILE.test(path) && !changed.some((file) => file.path === path));
  const elsewhere = (await Promise.all(untouched.map(async (path) => stepsIn(path, await head.read(path))))).flat();

  const at = (step: Step, what: string): Softening => {
    const text = changed.find(({ path }) => path === step.path)?.after;
    const line =
      text === undefined ? undefined : lineWith(text, step.script.name ?? "", step.text.split(/\$|\n/)[0] ?? "");
    return { path: step.path, line, message: `in ${step.path}, ${quote(step.text)} ${what}` };
  };
  const judge = (old: Step): Softening | undefined => {
    const inCi = CI_FILE.test(old.path);
    const isPeer = (step: Step) =>
      inCi ? CI_FILE.test(step.path) : step.path === old.path && step.script.name === old.script.name;
    const successors = come.filter((step) => isPeer(step) && step.tool === old.tool);
    const [first] = successors;
    const blocking = successors.filter(({ excuse }) => !excuse);
    if (first && blocking.length === 0) return at(first, `can no longer fail: it ${first.excuse}`);
    if (first) {
      const reasons = blocking.map(({ words }) => flagSoftening(old.words, words, settled));
      const isSplit = blocking.length > gone.filter((step) => isPeer(step) && step.tool === old.tool).length;
      const reason = (reasons.every(Boolean) && !isSplit && reasons[0]) || narrowing(old, blocking, paths);
      return reason ? at(first, reason) : undefined;
    }
    const remaining = [...after, ...elsewhere].filter((step) => isPeer(step) && !step.excuse);
    const isReplaced = come.some(
      (step) => isPeer(step) && !step.excuse && (step.delegates || step.purpose === old.purpose),
    );
    const isStillRun = remaining.some(
      ({ tool, purpose }) => tool === old.tool || (purpose === old.purpose && purpose === "tests"),
    );
    const isCovered =
      old.purpose === "format" && remaining.some(({ purpose }) => purpose === "lint" || purpose === "format");
    // Deleting or renaming a script makes its callers fail, so only emptying one can go unnoticed.
    const isEmptied = (old.script.name === undefined || purposeByName(old.script.name)) && after.some(isPeer);
    const runsOther = !inCi && come.some((step) => isPeer(step) && !/^(echo|true|exit|:|printf)\b/.test(step.text));
    return isReplaced || isStillRun || isCovered || runsOther || !(inCi || isEmptied)
      ? undefined
      : at(old, "is no longer run");
  };
  const found = gone.flatMap((old) => judge(old) ?? []);
  return [...triggers, ...new Map(found.map((each) => [each.message, each])).values()];
}
