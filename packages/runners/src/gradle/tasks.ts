// What counterfoil.gradle has noted of each test task.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { decodeText, groupBy, readBounded } from "@counterfoil/core/internal";
import { MAX_REPORT_BYTES } from "../formats/files.js";
import type { Account } from "../jvm/build.js";
import type { Module } from "../jvm/module.js";

interface Task {
  /** Where its XML is. */
  folder: string;
  module: Module;
  /** In the order that they ran. */
  tests: [className: string, displayName: string, name: string][];
}

function taskIn(path: string): Task[] {
  try {
    return [JSON.parse(decodeText(readBounded(path, MAX_REPORT_BYTES)))];
  } catch {
    return [];
  }
}

export function accountOf(folder: string, reports: string): Account {
  const notes = readdirSync(reports).filter((name) => name.endsWith(".task"));
  const task = notes.flatMap((name) => taskIn(join(reports, name))).find((each) => each.folder === folder);
  const byClass = groupBy(task?.tests ?? [], ([className]) => className);
  return {
    module: task?.module,
    methodOf(className, title) {
      // The rows of two tests may be displayed alike.
      const left = byClass.get(className) ?? [];
      const exact = left.findIndex(([, shown]) => shown.trim() === title);
      const at = exact >= 0 ? exact : left.findIndex(([, shown]) => title.endsWith(shown.trim()));
      return at < 0 ? undefined : left.splice(at, 1)[0]?.[2];
    },
  };
}
