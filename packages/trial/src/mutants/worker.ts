// Our side of the protocol in @counterfoil/runners: a runner that stays warm in its sandbox, and runs tests on request.
import {
  closeSync,
  constants,
  existsSync,
  openSync,
  readFileSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { ANSWERS, type Answer, type Request, type TestRef, type TestResult } from "@counterfoil/runners/internal";
import { launch } from "../launch.js";
import { complaintOf } from "../problems.js";
import { prepareStage, type Site } from "../stage.js";
import type { TestOptions } from "../test-run.js";
import type { Mutated } from "./surroundings.js";

/** What came of running some tests with mutants. */
export interface Observed {
  tests: TestResult[];
  answer: Exclude<Answer, "begun">;
  /** The switch's log. */
  hits: string;
  /** How long the tests took, and how long the runner needed before them. */
  ms: number;
  loadingMs: number;
  buildErrors?: string;
  /** Why the runner ended, if it did. */
  complaint?: string;
}

export interface Worker {
  /** The tests must be in one file. One request is answered at a time. */
  ask(tests: readonly TestRef[], request: Omit<Request, "id">): Promise<Observed>;
  isAlive(): boolean;
  close(): Promise<void>;
}

/** A runner enforces a request's time itself. It is ended if it fails to, as when a loop never yields. */
const patienceFor = (ms: number) => 2 * ms + 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function takeHits(reports: string): string {
  const path = join(reports, "hits");
  const hits = existsSync(path) ? readFileSync(path, "utf8") : "";
  if (hits) truncateSync(path);
  return hits;
}

export async function openWorker(
  site: Site,
  tree: string,
  options: TestOptions,
  mutated: Mutated,
  stop: AbortSignal,
): Promise<Worker> {
  const lent = await site.pool.borrow({ tree, setup: options.setup, env: options.env ?? process.env });
  const stage = await prepareStage(site, lent, tree, { ...options, mutated: { ...mutated, serves: true, state: "" } });
  if ("failedSetup" in stage) {
    stage.release();
    lent.giveBack();
    const failed: Observed = {
      tests: [],
      answer: "died",
      hits: "",
      ms: 0,
      loadingMs: 0,
      complaint: complaintOf(stage.failedSetup),
    };
    return { ask: async () => failed, isAlive: () => false, close: async () => {} };
  }

  const { reporting } = stage;
  const [requests, fd] = ["requests", "answers"].map((name) =>
    openSync(join(reporting.reports, name), constants.O_RDWR | constants.O_NONBLOCK),
  );
  let listener: (answer: string) => void = () => {};
  const answers = new Socket({ fd, writable: false }).setEncoding("latin1");
  answers.on("data", (text: string) => [...text].map((answer) => listener(answer)));
  const closing = new AbortController();
  let [isAlive, count, complaint] = [true, 0, ""];
  const ended = launch({
    ...stage.launch,
    onStdout: undefined,
    timeout: Infinity,
    stop: AbortSignal.any([stop, closing.signal]),
  })
    .then((how) => {
      complaint = complaintOf(how);
    })
    .catch(() => {})
    .finally(() => {
      isAlive = false;
      answers.destroy();
      if (requests !== undefined) closeSync(requests);
      listener("");
    });

  async function ask(tests: readonly TestRef[], request: Omit<Request, "id">): Promise<Observed> {
    await reporting.select(tests);
    const files = request.files.map((file) => join(lent.workspace.dir, file));
    writeFileSync(join(reporting.reports, "request.json"), JSON.stringify({ ...request, files, id: ++count }));
    const asked = performance.now();
    let [begun, timer, isStuck]: [number | undefined, NodeJS.Timeout?, boolean?] = [undefined];
    const last = await new Promise<string>((resolve) => {
      listener = (answer) => {
        clearTimeout(timer);
        if (answer !== ANSWERS.begun) return resolve(answer);
        begun ??= performance.now();
        const giveUp = () => {
          isStuck = true;
          closing.abort();
        };
        timer = setTimeout(giveUp, Math.min(patienceFor(request.ms), LONGEST_TIMER_MS));
      };
      if (isAlive && requests !== undefined) writeSync(requests, ".");
      else resolve("");
    });
    const [ms, loadingMs] = [performance.now() - (begun ?? asked), (begun ?? asked) - asked];
    const answer = isStuck || last === ANSWERS.hung ? "hung" : last === ANSWERS.done ? "done" : "died";
    return { ...(await reporting.take()), hits: takeHits(reporting.reports), answer, ms, loadingMs, complaint };
  }

  let closed: Promise<void> | undefined;
  function close(): Promise<void> {
    closing.abort();
    closed ??= ended.then(() => {
      stage.release();
      lent.giveBack();
    });
    return closed;
  }
  return { ask, isAlive: () => isAlive, close };
}
