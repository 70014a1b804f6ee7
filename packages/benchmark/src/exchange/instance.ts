// What a task keeps of an instance, and an instance of a task, so that neither direction loses anything.
import { CounterfoilError, decodeText, isJsonObject, parseJson } from "@counterfoil/core/internal";
import type { TaskFacts } from "@counterfoil/qualify/internal";
import type { RepositoryTask } from "@counterfoil/receipts/internal";
import type { Row } from "./records.js";

type Repository = NonNullable<TaskFacts["repository"]>;
type Settings = Pick<RepositoryTask, "command" | "setup" | "junit" | "tests" | "timeout" | "category"> & {
  prompt_rewritten?: boolean;
  controls: [name: string, patch: string][];
};

/** Patches that went through a data set or a model often lose it. */
export const withFinalNewline = (patch: string) => (patch === "" || patch.endsWith("\n") ? patch : `${patch}\n`);

/** The keys whose texts become a task's files, each with the tidying that it gets on the way. */
export const TEXTS = {
  patch: withFinalNewline,
  test_patch: (text: string) => withFinalNewline(text.trim() && text),
  problem_statement: (text: string) => `${text.replaceAll("\r\n", "\n").trim()}\n`,
};

/** An instance as plain JSON, less the texts that its task's files hold to the letter. */
export function recordOf(row: Row): Row {
  const isHeld = (key: string, value: unknown) =>
    Object.entries(TEXTS).some(([name, tidy]) => name === key && typeof value === "string" && tidy(value) === value);
  const rest = Object.fromEntries(Object.entries(row).filter(([key, value]) => !isHeld(key, value)));
  return JSON.parse(JSON.stringify(rest, (_, value) => (typeof value === "bigint" ? Number(value) : value)));
}

/** A task's three texts: as they were imported, unless they have been edited since. */
export function textsOf({ manifest, bytesOf }: Repository): Record<string, string> {
  const files = {
    patch: bytesOf(manifest.fix).toString(),
    test_patch: bytesOf(manifest.hidden_tests).toString(),
    problem_statement: decodeText(bytesOf(manifest.prompt)),
  };
  const texts = (Object.keys(files) as (keyof typeof files)[]).map((key) => {
    const imported = manifest.extensions?.swe_bench_record?.[key];
    return [key, typeof imported === "string" && TEXTS[key](imported) === files[key] ? imported : files[key]];
  });
  return Object.fromEntries(texts);
}

/** What SWE-bench has no key for. It is a text, since a data set's column has one type. */
export function settingsText({ manifest, bytesOf }: Repository): string {
  const { command, setup, junit, tests, timeout, category, extensions } = manifest;
  const controls = manifest.controls.map((pin): [string, string] => [
    pin.path.replace(/^.*\/|\.(patch|diff)$/g, ""),
    bytesOf(pin).toString(),
  ]);
  const { prompt_rewritten } = extensions ?? {};
  return JSON.stringify({
    command,
    setup,
    junit,
    tests,
    timeout,
    category,
    prompt_rewritten,
    controls,
  } satisfies Settings);
}

/** The settings of an instance that we exported. The task's schema checks the rest of them. */
export function settingsIn({ counterfoil_task: text }: Row): Partial<Settings> {
  if (text === undefined || text === null) return {};
  const parsed = parseJson(Buffer.from(String(text)));
  const isTexts = (list: unknown) => Array.isArray(list) && list.every((each) => typeof each === "string");
  if (parsed.ok && isJsonObject(parsed.value)) {
    const { command, junit, tests, setup, timeout, controls } = parsed.value;
    const isControl = (each: unknown) =>
      isTexts(each) && /^[^/\\]+$/.test((each as string[])[0] ?? "") && (each as string[]).length === 2;
    const isWhole = [command, junit, tests, [setup ?? ""]].every(isTexts) && typeof timeout === "number";
    if (isWhole && Array.isArray(controls) && controls.every(isControl)) return parsed.value;
  }
  throw new CounterfoilError("invalid_instance", "its counterfoil_task is not as task export writes it");
}

/** A list comes as an array, or as a string that holds one. */
export function listOf(row: Row, key: string): string[] {
  let value = row[key] ?? [];
  try {
    if (typeof value === "string") value = JSON.parse(value.trim() || "[]");
  } catch {
    // It is refused below.
  }
  if (Array.isArray(value) && value.every((each) => typeof each === "string")) return value;
  throw new CounterfoilError("invalid_instance", `its ${key} is not a list of test ids`);
}
