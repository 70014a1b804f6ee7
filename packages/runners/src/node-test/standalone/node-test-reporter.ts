// Node's own JUnit reporter names no files, so that tests with one title cannot be told apart.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { TestEvent } from "node:test/reporters";
import { onSpawn } from "../../reporting/spawning.js";
import { claim, isSelected, literally, messageOf, traceOf } from "../../reporting/writer.js";
import type { ReportedTest } from "../../results.js";
import { wholeFileFailure } from "../files.js";

type Ending = Extract<TestEvent, { type: "test:pass" | "test:fail" }>;

const exits = `${process.env.COUNTERFOIL_NODE_REPORTS}/exits-${process.pid}`;
const claimed = claim("node-test", "COUNTERFOIL_NODE_REPORTS");
const write = claimed?.open();
const selection = claimed?.selection;
const isChosen = (file: string) => !selection || file in selection;
/** The file of each process, which is not always the one that declares its tests. */
const started = new Set<string>();

onSpawn((child) => {
  if (!child.envPairs.some((pair) => pair.startsWith("NODE_TEST_CONTEXT="))) return;
  const file = resolve(child.args.at(-1) ?? "");
  started.add(file);
  if (!isChosen(file)) return void Object.assign(child, { file: "true", args: ["true"] });
  const isFiltered = child.args.some((each) => each.startsWith("--test-name-pattern"));
  const names = new Set(isFiltered ? [] : selection?.[file]?.flatMap((path) => path.slice(-1)));
  const patterns = [...names].map((name) => `--test-name-pattern=^${literally(name)}$`);
  child.args.splice(1, 0, `--require=${process.env.COUNTERFOIL_SCRIPTS}/node-test-child.cjs`, ...patterns);
  child.envPairs.push(`COUNTERFOIL_NODE_EXITS=${exits}`);
});

// The results go to our report, and nothing to the destination that Node was given.
export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const titles: string[] = [];
  const errors = new Map<string, string>();
  for await (const event of events) {
    if (event.type === "test:start") titles.splice(event.data.nesting, titles.length, event.data.name);
    if (event.type === "test:stderr") {
      const file = resolve(event.data.file);
      errors.set(file, ((errors.get(file) ?? "") + event.data.message).slice(-4000));
    }
    if (event.type !== "test:pass" && event.type !== "test:fail") continue;
    const { file, name, nesting } = event.data;
    const isFile = nesting === 0 && resolve(name) === file;
    const test = isFile
      ? wholeFile(event, file, errors.get(file))
      : oneTest(event, [...titles.slice(0, nesting), name]);
    if (test) write?.({ test });
  }
  const cut = existsSync(exits) ? readFileSync(exits, "utf8").split("\0").slice(0, -1) : [];
  write?.({ cutFiles: cut.filter((file) => started.has(file) && !isScript(file)), end: true });
}

const isScript = (file: string) => !readFileSync(file, "utf8").includes("node:test");
const errorOf = ({ details }: Ending["data"]) => ("error" in details ? Object(details.error) : {});

function oneTest({ type, data }: Ending, names: string[]): ReportedTest | undefined {
  const expectFailure = type === "test:pass" && "expectFailure" in data && data.expectFailure;
  const isSkipped = [data.skip, data.todo, expectFailure].some((reason) => reason !== undefined && reason !== false);
  const outcome = isSkipped ? "skipped" : type === "test:pass" ? "passed" : "failed";
  const error = errorOf(data);
  const isASum = error.failureType === "subtestsFailed";
  const message = outcome === "failed" ? messageOf(error.cause ?? error) : undefined;
  const test = { file: data.file, line: data.line, names, outcome, message, trace: traceOf(error.cause) } as const;
  if (isSkipped && !isSelected(selection, data.file, names) && data.details.type !== "suite") return undefined;
  if (data.details.type !== "suite") return { ...test, ...(isASum && outcome === "failed" && { derived: true }) };
  return outcome === "passed" || isASum ? undefined : { ...test, group: "ran" };
}

function wholeFile({ type }: Ending, file: string, stderr = ""): ReportedTest | undefined {
  if (!isChosen(file)) return undefined;
  if (type === "test:fail") return wholeFileFailure(file, stderr);
  // A plain script passes by exiting with 0. A file that meant to declare tests, and reported none, has not.
  return isScript(file) ? { file, names: [], outcome: "passed", group: "ran" } : undefined;
}
