import { createMatcher, type Matcher } from "@counterfoil/scope";

const SCRIPT = "{js,jsx,cjs,mjs,ts,tsx,cts,mts}";

/** Tests and their data, by the conventions of the common runners. */
export const DEFAULT_TEST_PATTERNS: readonly string[] = [
  "**/{test,tests,__tests__,spec,e2e,testdata,test_data,test-data,fixtures,__fixtures__,__snapshots__,__mocks__}/**/*",
  "**/*.{test,spec}.*",
  `**/{test,test-*,*-test,*_test}.${SCRIPT}`,
  "**/{test_*,*_test,test,tests,conftest}.py",
  "**/*_{test.go,test.rb,spec.rb,test.exs,test.sh}",
  "**/{test_*.sh,*.bats,*.snap}",
];

const RUNNER_FILES = [
  "**/{conftest.py,pytest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,noxfile.py,sitecustomize.py,usercustomize.py}",
  "**/{vitest,vite,jest,ava,playwright,karma}.{config,conf,workspace,setup}.*",
  "**/{.mocharc*,.taprc,.npmrc,.rspec,node.config.json,phpunit.xml*,nextest.toml,bunfig.toml,junit-platform.properties}",
  "**/{.cargo/config,.cargo/config.toml,.mvn/*.config,.mvn/extensions.xml}",
];

const iniSections = (text: string) =>
  text
    .split(/^(?=\[)/m)
    .filter((section) => /^\[[^\]\n]*pytest|^\[tool\][\s\S]*pytest|^tool\.pytest/m.test(section))
    .map((section) => section.replace(/\s+/g, " ").trim())
    .join("\n");

function packageSettings(text: string): string {
  try {
    const { scripts = {}, jest, vitest, mocha, ava, tap } = JSON.parse(text || "{}");
    const testScripts = Object.entries(scripts).filter((script) => /test|jest|mocha/.test(script.join(" ")));
    return JSON.stringify([testScripts.sort(), jest, vitest, mocha, ava, tap]);
  } catch {
    return text;
  }
}

/** Files that serve other ends too, each with the way to its part that configures a runner. */
const SHARED_FILES = new Map([
  ["package.json", packageSettings],
  ["pyproject.toml", iniSections],
  ["setup.cfg", iniSections],
]);

let isRunnerFile: Matcher | undefined;
const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** Whether a file of this name can decide which tests run, or how they are counted. */
export function isRunnerConfig(path: string): boolean {
  isRunnerFile ??= createMatcher(RUNNER_FILES);
  return SHARED_FILES.has(nameOf(path)) || isRunnerFile(path);
}

/** The part of such a file that concerns a runner, for comparing: a new dependency or version leaves it the same. */
export function runnerSettings(path: string, text: string): string {
  return SHARED_FILES.get(nameOf(path))?.(text) ?? text;
}
