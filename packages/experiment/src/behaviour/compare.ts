// Finds inputs on which two versions of the code behave differently. docs/explanation/behaviour.md tells how:
//   1. record   the calls that the tests make on their way to the changed functions
//   2. explore  those calls and others near them, in both versions
//   3. shrink   one example for each cause
//   4. confirm  each in new processes
import { groupBy } from "@counterfoil/core/internal";
import type { SuiteOptions, TestResult } from "@counterfoil/trial/internal";
import type { Workshop } from "../planting.js";
import type { Side } from "../side.js";
import { Caller } from "./caller.js";
import { type Difference, differenceOf } from "./difference.js";
import { examplesIn } from "./examples.js";
import { changedAt, explore, pointsOf } from "./explore.js";
import { type OwnCall, ownCalls } from "./own-calls.js";
import { likeliestFiles, type Recording, recordCalls, type Seed } from "./record.js";
import { findTargets, type Target } from "./targets.js";
import { Trials } from "./trials.js";
import { isPlain } from "./values.js";
import { placesIn } from "./vary.js";
import { type Watched, watch } from "./watch.js";

export interface Versions {
  /** The tree that has the other version. */
  before: string;
  /** The files, other than tests, that are taken from it. */
  paths: readonly string[];
  /** Whether a text holds a secret. No input is made from one, since a part of it would slip past redaction. */
  isSecret(text: string): boolean;
  /** Tests of which the caller wants to know whether they reach each difference, with their side. */
  witnesses?: readonly [Side, readonly TestResult[]];
}

export interface Behaviour {
  /** How many inputs both versions answered. */
  inputs: number;
  /** Each changed function, with the inputs that reached it, or else why none did. */
  functions: { name: string; path: string; line: number; inputs: number; reason?: string }[];
  differences: Difference[];
  /** The calls that the witnesses make themselves. */
  calls: OwnCall[];
}

/** Shares of one run of the suite, and the least time for each, in milliseconds. */
const TIMES = { record: [0.3, 8000], seek: [0.6, 15_000], explore: [0.25, 6000], shrink: [0.1, 4000] } as const;

/** A made-up argument may be any path, process id or row, so nothing real may be within its reach. Ask this first. */
export function obstacleToCalls(sandbox: string | undefined, confine: SuiteOptions["confine"]): string | undefined {
  if (!/^(overlay|bubblewrap)$/.test(sandbox ?? ""))
    return "this machine's sandbox does not keep a call from other processes";
  if (confine?.allowServices) return "--allow-services would let a made-up input reach real services";
  return confine?.writable.length ? "--allow-write would let a made-up input reach real files" : undefined;
}

export async function compareBehaviour(workshop: Workshop, side: Side, versions: Versions): Promise<Behaviour> {
  const { code, budget } = workshop;
  const { isSecret } = versions;
  const { before, paths, witnesses: [their, witnesses] = [side, []] } = versions;
  const { loaded = [], seconds } = await side.plainRun(side.tests);
  const seen = new Set(loaded.map(({ path }) => path));
  const { targets, oldFiles } = await findTargets(
    code,
    before,
    paths,
    (path) => seen.size === 0 || seen.has(path) || paths.includes(path),
  );
  const watched = watch(targets, oldFiles);
  const msFor = (step: keyof typeof TIMES) =>
    Math.min(budget.msLeft / 3, Math.max(TIMES[step][1], TIMES[step][0] * seconds * 1000));
  const testMs = 5000 + 3000 * seconds;

  const data: Record<string, Buffer> = {};
  for (const path of paths.filter((each) => !(each in watched.texts.old))) {
    const bytes = await code.source.read(before, path);
    if (bytes) data[path] = bytes;
  }
  const now = new Caller(workshop, side, watched.texts.now);
  const old = new Caller(workshop, side, watched.texts.old, data);
  const witness = their === side ? now : new Caller(workshop, their, watched.texts.now);
  try {
    const recording: Recording = { seeds: [], reach: new Map() };
    const isWorthIt = targets.some(({ obstacle }) => !obstacle);
    for (const own of isWorthIt ? groupBy(witnesses, ({ file }) => file).values() : [])
      await recordCalls(witness, own, testMs, watched, recording);
    const borrowed = their === side ? [] : recording.seeds.splice(0).filter(({ call }) => isPlain(call));
    const rest = isWorthIt ? side.tests.filter((test) => their !== side || !witnesses.includes(test)) : [];
    const [began, usual, longest] = [performance.now(), msFor("record"), msFor("seek")];
    for (const { tests, score } of await likeliestFiles(code, side.tree, rest, targets)) {
      const isAllReached =
        reachedIn(recording, watched).length === targets.filter(({ edits }) => edits.length > 0).length;
      if ((isAllReached && score === 0) || performance.now() - began > (isAllReached ? usual : longest)) break;
      await recordCalls(now, tests, testMs, watched, recording);
    }

    const isOpen = ({ call }: Seed) =>
      !placesIn(call).some(([, value]) => typeof value === "string" && isSecret(value));
    const seeds = [...borrowed, ...recording.seeds].filter(isOpen);
    const trials = new Trials({ old, now }, recording.seeds, testMs);
    const exploration = await explore(trials, seeds, watched, { ms: msFor("explore"), isSecret });
    const examples = await examplesIn(exploration, trials, watched, msFor("shrink"));
    const differences = await Promise.all(
      examples.map((each) => differenceOf(each, watched, recording, (path) => code.text(path, side.tree))),
    );
    const reaching = groupBy(
      exploration.tried.flatMap((each) => changedAt(pointsOf(each), watched)),
      (target) => target,
    );
    const calls = ownCalls(
      exploration.tried,
      seeds.filter(({ tests }) => tests.some((test) => witnesses.includes(test))),
      watched,
    );
    const reached = reachedIn(recording, watched);
    const reasonFor = (target: Target) => {
      if (budget.signal.aborted) return "the time ran out";
      if (isWorthIt && !reached.includes(target)) return "no test was seen to call it";
      return target.obstacle ?? "its calls could not be repeated in both versions";
    };
    const functions = targets
      .filter(({ edits }) => edits.length > 0)
      .map((target) => {
        const inputs = reaching.get(target)?.length ?? 0;
        return {
          name: target.name,
          path: target.file.path,
          line: target.node.line,
          inputs,
          ...(inputs === 0 && { reason: reasonFor(target) }),
        };
      });
    return { inputs: exploration.tried.length, functions, differences, calls };
  } finally {
    await Promise.all([now.close(), old.close(), witness.close()]);
  }
}

const reachedIn = ({ reach }: Recording, watched: Watched) =>
  changedAt(new Set([...reach.values()].flatMap((points) => [...points])), watched);
