// Runs `go test` with -json, reports its results, and prints what it would have printed.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { jsonLine, relay } from "../../reporting/relay.js";
import { claim, literally } from "../../reporting/writer.js";
import type { Selection } from "../../runner.js";
import { Server } from "../../serving/server.js";
import { type GoEvent, GoResults } from "../events.js";
import { serve } from "../serve.js";

const [real = "go", ...given] = process.argv.slice(2);
const start = given.indexOf("test") + 1;
const end = given.includes("-args") ? given.indexOf("-args") : given.length;
const [lead, own, forBinary] = [given.slice(0, start), given.slice(start, end), given.slice(end)];
const has = (name: string) => own.some((each) => new RegExp(`^--?(test\\.)?${name}(=|$)`).test(each));
const claimed = claim("go");

/** The folder of each package that these patterns or import paths name. */
function foldersOf(patterns: string[]): Map<string, string> {
  const tags = own.flatMap((each, at) =>
    /^--?tags(=|$)/.test(each) ? own.slice(at, at + (each.includes("=") ? 1 : 2)) : [],
  );
  const place = lead[0] === "-C" ? lead.slice(0, 2) : own[0] === "-C" ? own.slice(0, 2) : [];
  const args = [...place, "list", "-e", "-find", ...tags, "-f", "{{.ImportPath}}\t{{.Dir}}", ...patterns];
  const { stdout } = spawnSync(real, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  return new Map(stdout.split("\n").map((line) => line.split("\t") as [string, string]));
}

/** Undefined if no selected test is in the packages that the command names. */
function narrowed(selection: Selection): string[] | undefined {
  const isPattern = (word: string, at: number) =>
    /^[^-].*\.\.\./.test(word) && !/^--?coverpkg$/.test(own[at - 1] ?? "");
  const patterns = own.filter(isPattern);
  const wanted = new Set(Object.keys(selection).map(dirname));
  const packages = patterns.length > 0 ? [...foldersOf(patterns)].filter(([, folder]) => wanted.has(folder)) : [];
  const hasOthers = own.some((word, at) => word.startsWith(".") && !isPattern(word, at));
  if (patterns.length > 0 && packages.length === 0 && !hasOthers) return undefined;
  const first = own.findIndex(isPattern);
  const args = own.flatMap((word, at) =>
    at === first ? packages.map(([name]) => name) : isPattern(word, at) ? [] : word,
  );
  const lists = Object.values(selection);
  const names = new Set(lists.flatMap((list) => list ?? []).map(([name = ""]) => literally(name)));
  return has("run") || lists.includes(null) ? args : [...args, `-run=^(${[...names].join("|")})$`];
}

async function main(): Promise<number> {
  if (!claimed || ["c", "list", "n"].some(has)) return spawnSync(real, given, { stdio: "inherit" }).status ?? 1;
  const server = Server.of("go");
  if (server) return serve(server, { real, lead, own, forBinary, foldersOf });
  const write = claimed.open();
  const args = claimed.selection ? narrowed(claimed.selection) : own;
  const results = new GoResults();
  const wantsJson = has("json") || /(^| )-json/.test(process.env.GOFLAGS ?? "");
  // A result from Go's cache would be no second run.
  const added = [
    ...(wantsJson ? [] : ["-json"]),
    ...(has("count") ? [] : ["-count=1"]),
    ...(process.env.COUNTERFOIL_MUTANTS ? ["-vet=off"] : []),
  ];
  const onLine = (line: string) => {
    const unbuilt = /^FAIL\s+(\S+) \[(build|setup) failed\]/.exec(line);
    const event = jsonLine<GoEvent>(line);
    // Before Go 1.24, a package that failed to build is told of in plain text.
    if (unbuilt) results.add({ Action: "fail", Package: unbuilt[1], Output: line });
    if (event) results.add(event);
    const isFraming = !has("v") && /^\s*(=== |--- PASS)/.test(event?.Output ?? "");
    process.stdout.write(wantsJson || !event ? `${line}\n` : isFraming ? "" : (event.Output ?? ""));
  };
  const code = args ? await relay([real, ...lead, ...args, ...added, ...forBinary], onLine) : 0;
  const folders = results.packages.length > 0 ? foldersOf(results.packages) : new Map<string, string>();
  const tests = [...results.tests()];
  for (const test of tests) write({ test: { ...test, place: folders.get(test.place ?? "") || undefined } });
  write({
    stoppedEarly: (has("failfast") && code !== 0) || tests.some(({ group, derived }) => group && derived),
    end: true,
  });
  return code;
}

process.exitCode = await main();
