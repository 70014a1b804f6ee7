// The switch of each Node in a run. It hangs on `process`, which even Jest's contexts inherit.
import fs from "node:fs";
import { performance } from "node:perf_hooks";
import { type Calls, watchCalls } from "./calls.js";
import { createSwitch, type Switch } from "./switching.js";

// Tests replace these, so they are taken before any runs.
const { openSync, readFileSync, writeSync } = fs;

/** Undefined in a run that has no switched code. */
export function theSwitch(): Switch | undefined {
  const folder = process.env.COUNTERFOIL_SWITCH;
  if (folder && !Reflect.has(process, "counterfoilSwitch")) {
    const hits = openSync(`${folder}/hits`, "a");
    const log = (line: string) => writeSync(hits, line);
    const own = withCalls(createSwitch(log, performance.now.bind(performance)), watchCalls(log));
    own.set(readFileSync(`${folder}/state`, "utf8"));
    Reflect.set(process, "counterfoilSwitch", own);
  }
  return Reflect.get(process, "counterfoilSwitch");
}

function withCalls(own: Switch, calls: Calls): Switch & { calls: Calls } {
  return {
    ...own,
    calls,
    set(state, ms) {
      calls.order(state.split("\n")[2]);
      own.set(state, ms);
    },
    mark(names) {
      calls.mark(names);
      own.mark(names);
    },
  };
}
