// Builds each package's tests once, and then runs that program for each request.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { literally } from "../reporting/writer.js";
import type { Answer } from "../serving/protocol.js";
import { runWithin, type Server } from "../serving/server.js";
import { type GoEvent, GoResults } from "./events.js";

interface Command {
  real: string;
  /** The words before and after `test`, and those from `-args` on. */
  lead: string[];
  own: string[];
  forBinary: string[];
  foldersOf(patterns: string[]): Map<string, string>;
}

/** The flags that decide what is built. The others, such as -race and -cover, only slow it down. */
const FOR_THE_BUILD = /^--?(tags|ldflags|mod|modfile|overlay|trimpath)(=|$)/;
const EVENT = /^\s*(?:=== (RUN|CONT|NAME|PAUSE)\s+|--- (PASS|FAIL|SKIP): )(\S+)/;

export async function serve(server: Server, { real, lead, own, forBinary, foldersOf }: Command): Promise<never> {
  const takesValue = (word = "") => FOR_THE_BUILD.test(word) && !/=|trimpath/.test(word);
  const flags = own.filter((word, at) => FOR_THE_BUILD.test(word) || takesValue(own[at - 1]));
  const short = own.some((word) => /^--?short$/.test(word)) ? ["-test.short"] : [];
  const built = new Map<string, { program: string; name: string; errors?: string }>();
  const build = (folder: string) => {
    const program = `${process.env.COUNTERFOIL_SWITCH}/../${built.size}.test`;
    // `-e` names every error, and not the first ten. The rest spares the compiler and the linker work.
    const quick = ["-c", "-o", program, "-vet=off", "-gcflags=-e -N -l", "-ldflags=-s -w"];
    const { status, stderr } = spawnSync(real, [...lead, ...quick, ...flags, folder], {
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    return { program, name: [...foldersOf([folder]).keys()][0] ?? "", errors: status === 0 ? undefined : stderr };
  };

  for (;;) {
    const request = await server.next();
    const folder = dirname(request.file);
    const { program, name, errors } = built.get(folder) ?? build(folder);
    built.set(folder, { program, name, errors });
    const turn = server.begin(request);
    const tests = errors ? [] : [...new Set(request.selection[request.file]?.map(([top = ""]) => top))];
    const results = new GoResults();
    let answer: Answer = "done";
    // A map needs each test in a process of its own.
    for (const names of request.state === "" || errors ? tests.map((test) => [test]) : [tests]) {
      server.mark(names.slice(0, 1));
      const chosen = `-test.run=^(${names.map(literally).join("|")})$`;
      const ended = runWithin([program, "-test.v", chosen, ...short, ...forBinary.slice(1)], request.ms, {
        cwd: folder,
      });
      for (const event of eventsIn(ended.stdout, ended.stderr)) results.add({ ...event, Package: name });
      if (ended.answer !== "done") answer = ended.answer;
    }
    for (const test of results.tests()) turn.write({ test: { ...test, place: folder } });
    turn.write({ end: true, buildErrors: errors });
    turn.finish(answer);
  }
}

/** What `go test -json` would make of a test program's output. */
function* eventsIn(stdout: string, stderr: string): Generator<GoEvent> {
  let Test: string | undefined;
  for (const line of stdout.split("\n")) {
    const [, step, verdict, name] = EVENT.exec(line) ?? [];
    Test = name ?? Test;
    yield name
      ? { Action: (step ?? verdict ?? "").toLowerCase(), Test }
      : { Action: "output", Test, Output: `${line}\n` };
  }
  yield { Action: "output", Test, Output: stderr };
}
