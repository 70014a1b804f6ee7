// Runs `cargo nextest run`, and reports its results under the ids that `cargo test` gives.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { panicIn } from "../../cargo/libtest.js";
import { locate, narrow, type Target } from "../../cargo/targets.js";
import { jsonLine, relay, splitArguments } from "../../reporting/relay.js";
import { claim, isSelected } from "../../reporting/writer.js";
import type { Outcome, ReportedTest } from "../../results.js";
import type { Selection } from "../../runner.js";

interface Metadata {
  workspace_root: string;
  packages: { name: string; targets: Target[] }[];
}

interface Event {
  type: string;
  event: string;
  /** `PACKAGE::PROGRAM$TEST`, with `#TRIES` after a retry. */
  name?: string;
  stdout?: string;
}

/** An ignored test is started, and may never be heard of again. */
const OUTCOMES: Record<string, Outcome> = { started: "skipped", ok: "passed", failed: "failed" };
const TAKES_VALUE =
  /^(-[pFEPj]|--(package|exclude|features|bin|example|test|bench|target(-dir)?|manifest-path|config|cargo-profile|filterset|filter-expr|max-fail))$/;
const FOR_CARGO =
  /^(-[pFr]|--(package|workspace|all|exclude|features|(all|no-default)-features|release|target(-dir)?|manifest-path|config|frozen|locked|offline|cargo-profile)(=|$))/;

const { env } = process;
const [real = "cargo", ...given] = process.argv.slice(2);
const start = given.indexOf("nextest") + 2;
const end = given.includes("--") ? given.indexOf("--") : given.length;
const { options, givenFor } = splitArguments(given.slice(start, end), TAKES_VALUE);
const has = (flag: RegExp) => given.some((word) => flag.test(word));
const run = (program: string, args: string[], added = {}) =>
  spawnSync(program, args, { stdio: "inherit", env: { ...env, ...added } }).status ?? 1;

/** The same programs are built and run either way, and Cargo's hook already keeps them warm. */
function serveByCargo(): number {
  const shared = options.filter(([flag = ""]) => FOR_CARGO.test(flag)).flat();
  const args = [
    ...given.slice(0, start - 2),
    "test",
    ...shared.map((word) => word.replace(/^--cargo-profile/, "--profile")),
  ];
  return run(process.execPath, [`${env.COUNTERFOIL_SCRIPTS}/cargo-test.mjs`, real, ...args], {
    COUNTERFOIL_SERVE: "cargo",
  });
}

/** An expression for the selected tests and few others. Undefined if that cannot be said. */
function filtersetOf(selection: Selection, targets: Target[]): string | undefined {
  const parts: string[] = [];
  for (const [file, list] of Object.entries(selection).filter(([path]) => path.endsWith(".rs"))) {
    const chosen = narrow({ [file]: list }, targets);
    if (!chosen) return undefined;
    const programs = chosen.flags.map((flag) =>
      flag === "--lib" ? "kind(lib)|kind(proc-macro)" : `binary(=${flag.split("=")[1]})`,
    );
    parts.push(`(${programs.join("|")})&(${chosen.filters.map((name) => `test(~${name})`).join("|") || "all()"})`);
  }
  return parts.join("|") || "none()";
}

function testOf({ name = "", event, stdout = "" }: Event, metadata: Metadata): ReportedTest | undefined {
  const [, owner, program, path = "", tries] = /^(.*?)::(.*?)\$(.*?)(?:#(\d+))?$/.exec(name) ?? [];
  // A library and a program may have one name.
  const namesakes =
    metadata.packages.find((each) => each.name === owner)?.targets.filter((each) => each.name === program) ?? [];
  const defines = (each: Target) =>
    readFileSync(locate(each, path).file, "utf8").includes(`fn ${path.split("::").at(-1)}(`);
  const target = (namesakes.length > 1 && namesakes.find(defines)) || namesakes[0];
  const outcome = OUTCOMES[event];
  if (!target || !outcome) return undefined;
  const { message, trace } = panicIn(stdout.split("\n"));
  return {
    ...locate(target, path),
    label: `${relative(env.COUNTERFOIL_CARGO_PROJECT ?? ".", target.src_path)}::${path}`,
    outcome,
    ...(outcome === "failed" && { message, trace: trace && resolve(metadata.workspace_root, trace) }),
    ...(outcome === "passed" && tries && { retried: true }),
  };
}

async function main(): Promise<number> {
  if (env.COUNTERFOIL_SERVE) return serveByCargo();
  const claimed = claim("nextest");
  const manifest = givenFor("--manifest-path");
  const asking = ["metadata", "--no-deps", "--format-version=1", ...(manifest ? [`--manifest-path=${manifest}`] : [])];
  const metadata = jsonLine<Metadata>(spawnSync(real, asking, { encoding: "utf8", maxBuffer: 2 ** 28 }).stdout);
  if (!claimed || !metadata || has(/^--(no-run|help|message-format)(=|$)/)) return run(real, given);
  const { selection } = claimed;
  // A second expression would add to the project's own, and not narrow it.
  const filterset =
    selection &&
    !has(/^(-E|--filter)/) &&
    filtersetOf(
      selection,
      metadata.packages.flatMap(({ targets }) => targets),
    );
  const stops = has(/^--(fail-fast|ff|max-fail)(=|$)/);
  const added = [
    "--message-format=libtest-json-plus",
    ...(stops || has(/^--(no-fail-fast|nff)$/) ? [] : ["--no-fail-fast"]),
    ...(filterset ? ["-E", filterset, ...(has(/^--no-tests/) ? [] : ["--no-tests=pass"])] : []),
  ];
  env.NEXTEST_EXPERIMENTAL_LIBTEST_JSON = "1";
  const [tests, stderr] = [new Map<string | undefined, ReportedTest>(), [] as string[]];
  const onLine = (line: string) => {
    const event = jsonLine<Event>(line);
    const test = event?.type === "test" && testOf(event, metadata);
    if (test && tests.get(test.label)?.outcome !== "failed") tests.set(test.label, test);
  };
  // Without capture, a test's own output would come in among the events.
  const words = [...given.slice(0, start), ...added, ...given.slice(start)].filter(
    (word) => !/^--no-?capture$/.test(word),
  );
  if (has(/^--no-?capture$/)) env.NEXTEST_TEST_THREADS = "1";
  const code = await relay([real, ...words], onLine, (line) => stderr.push(stripVTControlCharacters(line)));
  const isUnbuilt = stderr.some((line) => /^error: (could not compile|failed to run custom build)/.test(line));
  const hasEnded = stderr.some((line) => /^ +Summary \[/.test(line));
  if (!isUnbuilt && !hasEnded && tests.size === 0) return code;
  const write = claimed.open();
  const message = stderr
    .slice(stderr.findIndex((line) => line.startsWith("error")))
    .slice(0, 12)
    .join("\n");
  const folder = env.COUNTERFOIL_CARGO_PROJECT;
  if (isUnbuilt && !hasEnded)
    write({ test: { label: "cargo build", names: [], outcome: "failed", group: "unloadable", folder, message } });
  for (const test of tests.values())
    if (test.outcome !== "skipped" || isSelected(selection, test.file, test.names)) write({ test });
  if (isUnbuilt || hasEnded) write({ stoppedEarly: stops && code !== 0, end: true });
  return code;
}

process.exitCode = await main();
