// Runs `cargo test`, and reports the results that it prints.
import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { jsonLine, relay } from "../../reporting/relay.js";
import { claim } from "../../reporting/writer.js";
import type { ReportedTest } from "../../results.js";
import type { Selection } from "../../runner.js";
import type { Answer } from "../../serving/protocol.js";
import { runWithin, Server } from "../../serving/server.js";
import { type ProgramOutput, readSection, readSections } from "../libtest.js";
import { locate, narrow, type Target } from "../targets.js";

interface Artifact {
  reason?: string;
  target: Target;
  manifest_path: string;
  executable: string | null;
  profile: { test: boolean };
}

interface Program {
  target: Target;
  /** Absent for a crate's doctests. */
  executable?: string;
  folder: string;
  lines: string[];
}

/** These would let a test's output in among the results, or leave out their names. */
const NOISY = /^(-q|--quiet|--no-?capture|--show-output|--color=.*|--format=(terse|pretty))$/;
const TAKES_VALUE =
  /^(-[pFjZ]|--(package|exclude|features|jobs|profile|target(-dir)?|manifest-path|config|color|skip|test-threads))$/;
const CHOOSES_TARGETS = /^--(lib|doc|bins?|tests?|examples?|bench(es)?|all-targets|exact)(=|$)/;

const [real = "cargo", ...given] = process.argv.slice(2);
const quiet = given.filter((each) => !NOISY.test(each));
const split = quiet.includes("--") ? quiet.indexOf("--") : quiet.length;
const [forCargo, forTests] = [quiet.slice(0, split), quiet.slice(split + 1)];
const home = process.env.COUNTERFOIL_CARGO_PROJECT ?? ".";
const claimed = claim("cargo");

let targets: Target[] | undefined;

function narrowing(selection: Selection) {
  const words = quiet.slice(quiet.findIndex((each) => /^t(est)?$/.test(each)) + 1);
  const isFilter = (word: string, at: number) => !word.startsWith("-") && !TAKES_VALUE.test(words[at - 1] ?? "");
  if (words.some((word, at) => CHOOSES_TARGETS.test(word) || isFilter(word, at))) return undefined;
  const manifest = words.filter(
    (word, at) => word.startsWith("--manifest-path") || words[at - 1] === "--manifest-path",
  );
  const options = { encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const metadata = () => spawnSync(real, ["metadata", "--no-deps", "--format-version=1", ...manifest], options).stdout;
  targets ??= jsonLine<{ packages: { targets: Target[] }[] }>(metadata())?.packages.flatMap((each) => each.targets);
  return targets && narrow(selection, targets);
}

async function run({ flags = [], filters = [] }: { flags?: string[]; filters?: string[] } = {}) {
  const artifacts: Artifact[] = [];
  const programs: Program[] = [];
  const build: string[] = [];
  const added = [
    ...(forCargo.includes("--no-fail-fast") ? [] : ["--no-fail-fast"]),
    "--message-format=json-render-diagnostics",
  ];
  const command = [real, ...forCargo, ...flags, ...added, "--", ...forTests, ...filters];
  // Cargo names each program on stderr, and the program's results follow on stdout.
  const code = await relay(["sh", "-c", 'exec "$@" 2>&1', "sh", ...command], (raw) => {
    const line = stripVTControlCharacters(raw);
    const message = programs.length === 0 ? jsonLine<Artifact>(line) : undefined;
    if (message?.reason === "compiler-artifact") artifacts.push(message);
    if (message?.reason) return;
    process.stdout.write(`${line}\n`);
    const next = programOf(line, artifacts);
    const isNew =
      next &&
      !programs.some(
        ({ target, executable }) => target.src_path === next.target.src_path && executable === next.executable,
      );
    if (isNew) programs.push(next);
    else (programs.at(-1)?.lines ?? build).push(line);
  });
  // A warning names a place too.
  const errors = build.join("\n").match(/^error.*\n\s*--> .*/gm) ?? [];
  return { code, programs, build, artifacts, errors, hasBuilt: artifacts.length > 0 };
}

function programOf(line: string, artifacts: Artifact[]): Program | undefined {
  const crate = /^ +Doc-tests (\S+)$/.exec(line)?.[1]?.replaceAll("-", "_");
  const isNamed = ({ target, executable }: Artifact) =>
    crate
      ? !executable && target.name.replaceAll("-", "_") === crate
      : executable &&
        /^ +Running /.test(line) &&
        line.includes(basename(executable)) &&
        /-[0-9a-f]{16}/.test(executable);
  const found = crate || /^ +Running /.test(line) ? artifacts.findLast(isNamed) : undefined;
  return (
    found && {
      target: found.target,
      executable: found.executable ?? undefined,
      folder: dirname(found.manifest_path),
      lines: [],
    }
  );
}

/** Where a test has printed over the results, the program itself says which tests it has. */
function relisted(
  { executable, folder }: Program,
  { results }: ProgramOutput,
  filters: string[],
): ProgramOutput["results"] | undefined {
  const list = (...flags: string[]) => {
    const args = [...forTests, ...filters, "--list", "--format=terse", ...flags];
    const { stdout, status } = spawnSync(executable ?? "false", args, { cwd: folder, encoding: "utf8" });
    return status === 0 ? stdout.split("\n").flatMap((line) => /^(.*): test$/.exec(line)?.[1] ?? []) : undefined;
  };
  const runsIgnored = forTests.some((each) => /^--(include-)?ignored$/.test(each));
  const [all, ignored] = [list(), runsIgnored ? [] : list("--ignored")];
  if (!all || !ignored) return undefined;
  const resultOf = (name: string) =>
    results.get(name)?.outcome === "failed"
      ? results.get(name)
      : ({ outcome: ignored.includes(name) ? "skipped" : "passed" } as const);
  return new Map(all.map((name) => [name, resultOf(name) ?? { outcome: "failed" }]));
}

/** Cargo gives paths from the workspace's root, which is at or above a package's folder. */
function fromWorkspace(folder: string, stated: string): string {
  let top = folder;
  while (!existsSync(resolve(top, stated)) && top !== dirname(top)) top = dirname(top);
  return resolve(top, stated);
}

/** Its line is no part of a doctest's identity, but it leads to the example's text. */
function doctest({ folder }: Program, title: string): Omit<ReportedTest, "outcome"> {
  const [, stated = title, item = "", line = "1"] = /^(.*?) - (.*?) ?\(line (\d+)\)$/.exec(title) ?? [];
  const file = fromWorkspace(folder, stated);
  const rest = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(Number(line)) : [];
  const example = rest.slice(
    0,
    Math.max(
      0,
      rest.findIndex((each) => each.includes("```")),
    ),
  );
  const text = example.map((each) => each.replace(/^\s*\/\/[/!]|\s/g, "")).join("");
  return { file, names: [`${item} (doctest)`.trim()], line: Number(line), fingerprint: hash("sha256", text || title) };
}

function* testsOf(program: Program, filters: string[]): Generator<ReportedTest> {
  const { target, executable, lines } = program;
  const section = executable ? readSection(lines) : readSections(lines);
  const label = relative(home, target.src_path);
  const whole = {
    file: target.src_path,
    names: [],
    label: executable ? label : `${label}::doctests`,
    group: "ran",
  } as const;
  const cause = lines.findLast((line) => /signal: |exit status: |^error/.test(line.trim()))?.trim();
  const hasFailed = lines.some((line) => /^error: (doc)?test failed/.test(line));
  if (!section) return yield { ...whole, names: [], outcome: hasFailed ? "failed" : "passed", message: cause };
  const results = section.finished && !section.addsUp ? relisted(program, section, filters) : section.results;
  for (const [name, result] of results ?? section.results) {
    const trace = result.trace?.replace(/.*(?=:)/, (stated) => fromWorkspace(program.folder, stated));
    yield executable
      ? { ...locate(target, name), label: `${label}::${name}`, ...result, trace }
      : { ...doctest(program, name), ...result };
  }
  const isExplained = [...section.results.values()].some(({ outcome }) => outcome === "failed");
  if (section.finished && results && (isExplained || !hasFailed)) return;
  const message = results
    ? `the test program ended before it had run every test. ${cause ?? ""}`
    : "its output cannot be read";
  yield { ...whole, names: [], outcome: "failed", message };
}

/** Builds a file's test programs once, and then runs them itself. */
async function serve(server: Server): Promise<never> {
  const built = new Map<string, Awaited<ReturnType<typeof run>>>();
  for (;;) {
    const request = await server.next();
    const flags = narrowing({ [request.file]: null })?.flags ?? [];
    const made = built.get(flags.join()) ?? (await run({ flags: [...flags, "--no-run"] }));
    built.set(flags.join(), made);
    const turn = server.begin(request);
    let answer: Answer = "done";
    for (const { target, executable, manifest_path, profile } of made.artifacts) {
      if (!executable || !profile.test) continue;
      const folder = dirname(manifest_path);
      const { filters = [] } = narrow(request.selection, [target]) ?? {};
      // A backtrace takes so long to print that a failed assertion would count as a hang.
      const place = { cwd: folder, env: { ...process.env, CARGO_MANIFEST_DIR: folder, RUST_BACKTRACE: "0" } };
      // A map needs each test in a process of its own.
      for (const names of request.state === "" ? filters.map((name) => [name]) : filters.length > 0 ? [filters] : []) {
        server.mark(names[0]?.split("::").slice(-1) ?? []);
        const ended = runWithin([executable, "--exact", ...names], request.ms, place);
        for (const test of testsOf({ target, executable, folder, lines: ended.stdout.split("\n") }, names))
          turn.write({ test });
        if (ended.answer !== "done") answer = ended.answer;
      }
    }
    turn.write({ end: true, ...(made.code !== 0 && { buildErrors: made.errors.join("\n") }) });
    turn.finish(answer);
  }
}

async function main(): Promise<number> {
  const hasOwnFormat = quiet.some((each) => /^--(no-run|list|help|(message-)?format)(=|$)/.test(each));
  if (!claimed || hasOwnFormat) return spawnSync(real, given, { stdio: "inherit" }).status ?? 1;
  Object.assign(process.env, { CARGO_TERM_QUIET: "false", CARGO_TERM_VERBOSE: "false", RUST_TEST_NOCAPTURE: "0" });
  const server = Server.of("cargo");
  if (server) return serve(server);
  let chosen = claimed.selection && narrowing(claimed.selection);
  if (chosen?.flags.length === 0) {
    claimed.open()({ end: true });
    return 0;
  }
  let ended = await run(chosen);
  // The selected target may belong to a package that this very command leaves out.
  if (chosen && ended.code !== 0 && !ended.hasBuilt && ended.build.some((line) => /^error: no .* target/.test(line))) {
    chosen = undefined;
    ended = await run();
  }
  const { code, programs, build } = ended;
  const isUnbuilt = build.some((line) => /^error: (could not compile|failed to run custom build)/.test(line));
  // Otherwise Cargo never got to the code, and its exit code and output are all that there is to report.
  if (code !== 0 && programs.length === 0 && !isUnbuilt) return code;
  const write = claimed.open();
  if (isUnbuilt) {
    const message = build
      .slice(build.findIndex((line) => line.startsWith("error")))
      .slice(0, 12)
      .join("\n");
    write({ test: { label: "cargo build", names: [], outcome: "failed", group: "unloadable", folder: home, message } });
  }
  for (const program of programs) for (const test of testsOf(program, chosen?.filters ?? [])) write({ test });
  write({ end: true });
  return code;
}

process.exitCode = await main();
