import { isAbsolute, relative } from "node:path";
import { replaceFolder } from "../workspace/environment.js";
import type { ReportedTest, TestResult } from "./model.js";

/** Gives each test an id that holds no workspace's path. Namesakes are numbered in the order that they ran. */
export function identify(
  reported: readonly ReportedTest[],
  { root, dir }: { root: string; dir: string },
): TestResult[] {
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  const portable = (text: string) => replaceFolder(text.replaceAll(`${dir}/`, ""), root, relative(dir, root) || ".");
  return reported.map(({ file: stated, project, names, outcome, group }) => {
    const path = stated?.replace(/^file:\/\/.*/, (url) => decodeURIComponent(new URL(url).pathname));
    const file = path && isAbsolute(path) ? relative(dir, path) : path;
    const title = [file, portable(names.join(" > "))].filter(Boolean).join("::");
    const plain = project ? `[${project}] ${title}` : title;
    let id = plain;
    while (taken.has(id)) {
      const count = (repeats.get(plain) ?? 1) + 1;
      repeats.set(plain, count);
      id = `${plain} #${count}`;
    }
    taken.add(id);
    return { id, outcome, ...(file && { file }), ...(group && { group }) };
  });
}
