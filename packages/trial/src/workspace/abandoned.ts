import { existsSync, readdirSync, readFileSync } from "node:fs";
import { removeFolder } from "./sweep.js";

/** Removes the scratch folder of a process that was killed, after ending the tests that it left running there. */
export function removeAbandoned(scratch: string): void {
  // Every test inherits this variable, and nothing else has it with this value.
  const mark = `\0COUNTERFOIL_WORKSPACE=${scratch}/`;
  for (const pid of existsSync("/proc") ? readdirSync("/proc").map(Number).filter(Boolean) : []) {
    try {
      const isLeftOver = `\0${readFileSync(`/proc/${pid}/environ`, "utf8")}`.includes(mark);
      if (isLeftOver && pid !== process.pid) process.kill(pid, "SIGKILL");
    } catch {
      // It has ended, or is another user's.
    }
  }
  removeFolder(scratch);
}
