// Gives inputs to both versions, and says in which way their results differ.
import { groupBy } from "@counterfoil/core/internal";
import type { CallResult, Value } from "@counterfoil/runners/internal";
import { keyOf } from "../outcome.js";
import type { Caller, Heard } from "./caller.js";
import type { Seed } from "./record.js";
import type { Target } from "./targets.js";
import { differingFacets, facetsOf, isPlain, RESULT } from "./values.js";

export interface Input {
  /** The test's call that it was made from. */
  seed: Seed;
  call: Value;
  /** Through how many changes. */
  steps: number;
}

export interface Answer {
  points: number[];
  result: CallResult;
  again?: CallResult;
}

export interface Tried extends Input {
  old: Answer;
  now: Answer;
  /** The test's call in whose place it was made. */
  host: Seed;
}

/** The facet of a call that ends with an error. */
export const ERROR = "error";

/** For the inputs of one host, however many others there are. */
const LEAST_MS = 40;

/** These tell of an input that the code was not written for, so it is no matter which error takes their place. */
const ACCIDENTS =
  /^(Type|Attribute|Index|Key|ZeroDivision|UnboundLocal|Recursion|Overflow|Memory|Reference|Range|Assertion)Error$/;

export function facetsBetween(one: CallResult, other: CallResult): string[] {
  if (one.raised || other.raised) return one.raised?.[0] === other.raised?.[0] ? [] : [ERROR];
  return differingFacets(facetsOf(one), facetsOf(other));
}

export class Trials {
  readonly #callers: { old: Caller; now: Caller };
  readonly #seeds: Map<Target, Seed[]>;
  readonly #testMs: number;
  /** Calls that the tests do not make alike in both versions. */
  readonly #absent = new Set<Seed>();
  /** Calls whose objects differ between the versions, or do not survive being copied. */
  readonly #unlike = new Set<Seed>();
  /** The facets that were seen to vary by themselves, on a path through a function. */
  readonly #restless = new Set<string>();
  readonly #volatile = new Map<Seed, string[]>();

  /** `testMs` is how long a file's tests may take by themselves. */
  constructor(callers: { old: Caller; now: Caller }, seeds: Seed[], testMs: number) {
    this.#callers = callers;
    this.#seeds = groupBy(seeds, ({ target }) => target);
    this.#testMs = testMs;
  }

  /** Those of the inputs that both versions answered. With a `seed`, each version runs in a new process. */
  async run(inputs: (Input & { host?: Seed })[], ms: number, seed?: number): Promise<Tried[]> {
    const hosted = inputs.flatMap((input, number) => {
      const host = input.host ?? this.#hostOf(input);
      return host ? { ...input, host, number } : [];
    });
    const files = [...groupBy(hosted, ({ host }) => host.tests[0]?.file).values()];
    const ask = async (caller: Caller) => {
      const heard: Heard[][] = [];
      for (const own of files) {
        const anchors = Array.from(
          groupBy(own, ({ host }) => host),
          ([{ anchor }, all]) => ({
            ...anchor,
            ms: Math.max(LEAST_MS, (ms * all.length) / hosted.length),
            inputs: all.map(({ number, call }): [number, Value] => [number, call]),
          }),
        );
        const tests = [...new Map(own.flatMap(({ host }) => host.tests.map((test) => [keyOf(test), test]))).values()];
        const share = anchors.reduce((sum, each) => sum + each.ms, 0);
        heard.push(await caller.ask(tests, { orders: { anchors }, ms: this.#testMs + share, seed }));
      }
      return heard;
    };
    const [old, now] = await Promise.all([ask(this.#callers.old), ask(this.#callers.now)]);
    for (const [at, own] of files.entries())
      for (const host of new Set(own.map((each) => each.host))) this.#checkHost(host, old[at] ?? [], now[at] ?? []);
    const [before, after] = [answersIn(old.flat()), answersIn(now.flat())];
    const tried = hosted.flatMap(({ number, ...input }) => {
      const [one, other] = [before.get(number), after.get(number)];
      return one && other ? { ...input, old: one, now: other } : [];
    });
    for (const each of tried) this.#learnFrom(each);
    return tried.filter(({ call, host }) => isPlain(call) || !this.#unlike.has(host));
  }

  /** Whether the function was left out only because its host was, so that another host is worth a try. */
  hasNewHost(input: Input, tried: ReadonlySet<Target>): boolean {
    return !tried.has(input.seed.target) && isPlain(input.call) && this.#hostOf(input) !== undefined;
  }

  /** The first facet in which the versions differ, while each agrees with itself. */
  differenceIn({ old, now, host }: Tried): string | undefined {
    const [kind = ""] = old.result.raised ?? [];
    if (kind && (!now.result.raised || now.result.raised.includes(kind) || ACCIDENTS.test(kind))) return undefined;
    // A class that was only renamed has the same parents, and says the same.
    const kinOf = ({ result: { raised, message } }: Answer) => JSON.stringify([raised?.slice(1), message]);
    if (kind && kinOf(old) === kinOf(now)) return undefined;
    const isRestless = (facet: string) => [old, now].some((each) => this.#restless.has(restlessKey(host, each, facet)));
    const isVolatile = (facet: string) => this.#volatile.get(host)?.some((each) => `${facet}.`.startsWith(`${each}.`));
    if (isRestless(ERROR)) return undefined;
    const facets = facetsBetween(old.result, now.result).filter((facet) => !isRestless(facet) && !isVolatile(facet));
    return facets.find((facet) => facet.startsWith(RESULT)) ?? facets[0];
  }

  /** Whether a second trial of an input gave what the first did. */
  repeats(first: Tried, second: Tried, facet: string): boolean {
    const varies = (side: "old" | "now") =>
      facetsBetween(first[side].result, second[side].result).some((each) => each === facet || each === ERROR);
    return !varies("old") && !varies("now") && this.differenceIn(second) === facet;
  }

  /** An input that holds no object of a test's can be tried wherever its function is called, so all share one test. */
  #hostOf({ seed, call }: Input): Seed | undefined {
    const hosts = isPlain(call) ? (this.#seeds.get(seed.target) ?? []) : this.#unlike.has(seed) ? [] : [seed];
    return hosts.find((each) => !this.#absent.has(each));
  }

  #checkHost(host: Seed, old: Heard[], now: Heard[]): void {
    const [before, after] = [old, now].map((heard) => {
      const line = heard.find((each) => "call" in each && JSON.stringify(each.call) === JSON.stringify(host.anchor));
      return line && "given" in line ? facetsOf({ after: line.given }) : undefined;
    });
    if (!before || !after) {
      for (const each of this.#seeds.get(host.target) ?? [])
        if (each.tests[0] === host.tests[0] && each.anchor.nth >= host.anchor.nth) this.#absent.add(each);
      return;
    }
    const volatile = [...(this.#volatile.get(host) ?? []), ...differingFacets(facetsOf({ after: host.given }), after)];
    this.#volatile.set(host, [...new Set(volatile)]);
    if (differingFacets(before, after).some((facet) => !volatile.includes(facet))) this.#unlike.add(host);
  }

  #learnFrom({ old, now, host, steps, call }: Tried): void {
    for (const answer of [old, now])
      for (const facet of answer.again ? facetsBetween(answer.result, answer.again) : [])
        this.#restless.add(restlessKey(host, answer, facet));
    // The test made this very call on the new code.
    if (steps === 0 && !isPlain(call) && now.result.raised && !old.result.raised) this.#unlike.add(host);
  }
}

const restlessKey = ({ target }: Seed, { points }: Answer, facet: string) =>
  `${target.id} ${points.toSorted()} ${facet}`;

function answersIn(heard: Heard[]): Map<number, Answer> {
  return new Map(
    heard
      .toReversed()
      .flatMap((each) => ("input" in each && each.result ? [[each.input, { ...each, result: each.result }]] : [])),
  );
}
