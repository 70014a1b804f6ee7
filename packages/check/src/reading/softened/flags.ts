import { quote } from "../change.js";

const CANNOT_FAIL =
  /^--(exit-zero|passWithNoTests|issues-exit-code=0|no-error-on-unmatched-pattern|suppress-no-test-exit-code|collect-only|co|no-run|noCheck|no-strict\S*|cap-lints\S*|if-present)$/;
const SELECTS =
  /^(-k|-m|-run|-skip|-short|--(ignore(-glob|-pattern)?|deselect|skip|exclude|extend-(ignore|exclude)|disable(-error-code)?|grep|fgrep|test-(name|skip)-pattern|test-only|testNamePattern|testPath(Ignore)?Patterns?|onlyChanged|lf|last-failed|lib|new-from-rev))(=|$)/;
const DEMANDS =
  /^(--(strict|max-warnings|cov-fail-under|fail-under\S*|check-coverage|check|deny|error-on-warnings|workspace|all|exit-code)|-D|-Dwarnings|-Werror)(=|$)/;
const FLOOR = /^--(cov-fail-under|fail-under\S*|lines|branches|functions|statements)$/;
const CEILING = /^--max-(warnings|complexity)$/;

/** `--a=1` and `--a 1` alike, as `--a` and `1`. */
const split = (words: string[]) => words.flatMap((word) => (/^-[\w-]+=/.test(word) ? word.split(/=(.*)/s, 2) : word));

/** The flags that mean the same as the settings which a change adds, by their keys' last words. */
export function flagsFor(settings: [key: string, values: string[]][]): string[] {
  return settings.flatMap(([key, [value = ""]]) => {
    const flag = `--${key.split(" ").at(-1)?.replaceAll("_", "-")}`;
    if (key.endsWith("addopts")) return value.split(/\s+/);
    if (flag === "--fail-under") return [flag, value, "--cov-fail-under", value];
    return value === "true" ? flag : FLOOR.test(flag) || CEILING.test(flag) ? [flag, value] : [];
  });
}

/** How a command's flags ask for less than they did. `settled` are flags that a file of settings now stands for. */
export function flagSoftening(before: string[], after: string[], settled: string[] = []): string | undefined {
  const [old, own] = [split(before), split(after)];
  const now = [...own, ...split(settled)];
  const count = (words: string[], word: string) => words.filter((each) => each === word).length;
  const lax = after.find((word) => CANNOT_FAIL.test(word) && !before.includes(word));
  if (lax) return `gains ${quote(lax)}`;
  const selecting = own.findIndex((word) => SELECTS.test(word) && count(own, word) > count(old, word));
  if (selecting >= 0) return `covers less: it gains ${quote(own.slice(selecting, selecting + 2).join(" "))}`;
  const family = (word: string) => word.replace(/^(-D|--deny).*/, "-D").replace(/^--all$/, "--workspace");
  const lost = old.find((word) => DEMANDS.test(word) && !now.map(family).includes(family(word)));
  if (lost) return `loses ${quote(lost)}`;
  for (const [at, flag] of old.entries()) {
    const [was, is] = [Number(old[at + 1]), Number(now[now.indexOf(flag) + 1])];
    if (now.includes(flag) && (FLOOR.test(flag) ? is < was : CEILING.test(flag) && (is > was || is < 0))) {
      return `has ${flag} at ${is}, where it was ${was}`;
    }
  }
  return undefined;
}
