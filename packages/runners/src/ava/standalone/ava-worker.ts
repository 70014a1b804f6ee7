// Loaded by AVA's worker before a test file. It leaves only the selected tests, and says when each begins.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { isSelected } from "../../reporting/writer.js";
import type { Selection } from "../../runner.js";
import { theSwitch } from "../../serving/switch.js";

type Task = { title: string };

interface Runner {
  file: string;
  serial: boolean;
  tasks: Record<"serial" | "concurrent" | "todo", Task[]>;
  start(this: Runner): Promise<void>;
  runTest(this: Runner, task: Task, ...rest: unknown[]): Promise<boolean>;
}

export default async function hook(module: string, selection: Selection): Promise<void> {
  const prototype: Runner = (await import(pathToFileURL(module).href)).default.prototype;
  const { start, runTest } = prototype;
  const folder = process.env.COUNTERFOIL_SWITCH;
  const isMap = folder && readFileSync(`${folder}/state`, "utf8") === "";
  prototype.start = function () {
    for (const kind of ["serial", "concurrent", "todo"] as const)
      this.tasks[kind] = this.tasks[kind].filter(({ title }) => isSelected(selection, this.file, [title]));
    // What a test reaches can be told only while no other runs.
    if (isMap) this.serial = true;
    theSwitch()?.mark([]);
    return start.call(this);
  };
  prototype.runTest = function (task, ...rest) {
    theSwitch()?.mark([task.title]);
    return runTest.call(this, task, ...rest).finally(() => theSwitch()?.mark([]));
  };
}
