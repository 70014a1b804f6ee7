import { readdirSync, readFileSync } from "node:fs";
import { pause } from "@counterfoil/core/internal";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** Tells it from a later process with the same id. */
  startTicks: number;
  /** The memory that it holds, in the system's pages. */
  pages: number;
  /** Bit n - 1 is set when signal n is ignored. */
  ignoredSignals: number;
}

/** Ids are handed out in order, and cannot come full circle in less than this. */
const SHORTEST_PID_CYCLE_MS = 1000;
const MAX_LOADING_MS = 500;
const FIELD = { memory: 20, startOfCode: 23 };

/** The live processes that may have begun at or after `firstPid`, `ageMs` ago. Linux only. */
export function processesSince(firstPid: number, ageMs: number): ProcessEntry[] {
  const latestPid = Number(readProc("loadavg").split(" ").at(-1));
  const lowest = ageMs < SHORTEST_PID_CYCLE_MS && latestPid >= firstPid ? firstPid : 1;
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid >= lowest)
    .flatMap((pid) => {
      const [state, parent, group, session, ...rest] = statFields(pid);
      if (!state || state === "Z" || state === "X") return [];
      const entry = { parent: Number(parent), group: Number(group), session: Number(session) };
      return [
        { pid, ...entry, startTicks: Number(rest[15]), pages: Number(rest[17]), ignoredSignals: Number(rest[26]) },
      ];
    });
}

export function hasVariable(pid: number, name: string): boolean {
  return (readProc(`${pid}/environ`) || environmentOnceLoaded(pid)).includes(`${name}=`);
}

/** A process shows no environment while the kernel loads a program into it. It then has memory, and no code yet. */
function environmentOnceLoaded(pid: number): string {
  const isLoading = (fields: string[]) => Number(fields[FIELD.memory]) > 0 && fields[FIELD.startOfCode] === "0";
  for (let waits = 0; waits < MAX_LOADING_MS && isLoading(statFields(pid)); waits++) pause(1);
  return readProc(`${pid}/environ`);
}

/** The fields after the program's name, which may itself hold spaces and brackets. */
function statFields(pid: number): string[] {
  const stat = readProc(`${pid}/stat`);
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

function readProc(name: string): string {
  try {
    return readFileSync(`/proc/${name}`, "utf8");
  } catch {
    // It has ended, or is another user's.
    return "";
  }
}
