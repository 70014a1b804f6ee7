import { groupBy } from "@counterfoil/core/internal";
import { type ListedTask, listTasks } from "@counterfoil/qualify";
import { defineCommand, EXIT } from "../../frame/command.js";
import { CLONE_FLAG, QUALIFICATIONS_FLAG, ROOT_FLAG } from "./task-flags.js";

export default defineCommand({
  flags: { ...ROOT_FLAG, ...QUALIFICATIONS_FLAG, ...CLONE_FLAG },
  example: "task list --root corpus",
  async run({ flags: { root, receipts, dir } }) {
    const tasks = await listTasks({ root, receipts, dir });
    const width = tasks.reduce((most, { task_id }) => Math.max(most, task_id.length), 0);
    const counts = [...groupBy(tasks, ({ state }) => state)].map(([state, own]) => `, ${own.length} ${state}`);
    const stdout = [...tasks.flatMap((task) => taskLines(task, width)), `${tasks.length} task(s)${counts.join("")}`];
    return { exit: EXIT.ok, json: { tasks }, stdout };
  },
});

function taskLines({ task_id, state, date, title, detail, warnings, prompt_rewritten }: ListedTask, width: number) {
  const notes = [prompt_rewritten === false && "prompt not rewritten", ...warnings].filter(Boolean).join(", ");
  const columns = [
    task_id.padEnd(width),
    state.padEnd("qualified".length),
    date?.slice(0, 10),
    title,
    notes && `[${notes}]`,
  ];
  return [columns.filter(Boolean).join("  ").trimEnd(), ...(detail ? [`  ${detail}`] : [])];
}
