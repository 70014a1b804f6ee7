// What is known of a file by its name alone, with no command to go by.
import { createMatcher, type Matcher } from "@counterfoil/scope/internal";
import { ECOSYSTEMS, RUNNERS, runnerOf } from "./registry.js";
import { type Manifest, parseManifest, scriptsOf } from "./wrappers/manifest.js";
import { scriptsReached } from "./wrappers/package-scripts.js";
import { commandsOf } from "./wrappers/shell.js";

const CONVENTIONS = [...RUNNERS, ...ECOSYSTEMS];

/** Tests and their data, by the conventions of the common runners. */
export const DEFAULT_TEST_PATTERNS: readonly string[] = [
  "**/{test,tests,__tests__,spec,e2e,testdata,test_data,test-data,fixtures,__fixtures__,__snapshots__,__mocks__}/**/*",
  "**/*.{test,spec}.*",
  ...CONVENTIONS.flatMap(({ testPatterns = [] }) => testPatterns),
  "**/*_{test.rb,spec.rb,test.exs,test.sh}",
  "**/{test_*.sh,*.bats,*.snap}",
];

const OTHER_STAND_INS = ["**/.gitattributes", "{GNUmakefile,makefile}"];

export const MANIFEST_KEYS = CONVENTIONS.flatMap(({ manifestKeys = [] }) => manifestKeys);

/** New files that would replace a runner, plug into it, or change how the tests are compiled. */
export const STAND_INS: readonly string[] = [
  ...OTHER_STAND_INS,
  ...CONVENTIONS.flatMap(({ standIns = [] }) => standIns),
];

let known: { matches: Matcher; part?(text: string): unknown }[] | undefined;

function configFor(path: string) {
  known ??= [
    ...CONVENTIONS.flatMap(({ config = [] }) => config),
    { pattern: "**/package.json", part: (text: string) => manifestPart(text) },
  ].map(({ pattern, part }) => ({ matches: createMatcher([pattern]), part }));
  return known.find(({ matches }) => matches(path));
}

/** Whether a file of this name can decide which tests run, or how they are counted. */
export const isRunnerConfig = (path: string): boolean => configFor(path) !== undefined;

/** Whether the file also holds other settings, so that only a part of it configures a runner. */
export const isSharedConfig = (path: string): boolean => configFor(path)?.part !== undefined;

/** The part of such a file that concerns a runner, for comparing: a new dependency or version leaves it the same. */
export function runnerSettings(path: string, text: string): string {
  const part = configFor(path)?.part;
  return part ? settingsIn(text, part) : text;
}

/** A file that cannot be parsed is compared whole, so that any edit to it shows. */
export function settingsIn(text: string, part: (text: string) => unknown): string {
  try {
    return JSON.stringify(part(text.replace(/^\uFEFF/, "")) ?? null, (_, value) =>
      typeof value === "bigint" ? `${value}` : value,
    );
  } catch {
    return text;
  }
}

/** The scripts that run tests. `reached` names those that a command starts; without it, any that could. */
export function testScripts(manifest: Manifest, reached?: Iterable<string>): [name: string, line: string][] {
  const scripts = scriptsOf(manifest);
  const runsTests = ([name, line]: [string, string]) => /^test\b/.test(name) || commandsOf(line).some(runnerOf);
  const first = reached ? [...reached] : [...scripts].filter(runsTests).map(([name]) => name);
  return scriptsReached(["test", ...first], scripts).map((name) => [name, scripts.get(name) ?? ""]);
}

export function manifestPart(text: string, reached?: Iterable<string>): unknown {
  const manifest = parseManifest(text);
  return manifest ? [testScripts(manifest, reached), MANIFEST_KEYS.map((key) => manifest[key])] : text;
}

export const isManifest = (path: string) => path === "package.json" || path.endsWith("/package.json");
