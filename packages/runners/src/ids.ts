import { isAbsolute, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { ReportedTest, TestResult } from "./results.js";

const MAX_MESSAGE = 2000;
/** How long a test took, which some writers of TAP add to its name. */
const TIMING = /\s*(\(\d+(\.\d+)? ?(m?s|sec)\)|\[\d+(\.\d+)? ?m?s\]| in \d+(\.\d+)? ?(m?s|sec))$/;
const FRAME = /^((?:file:\/\/)?\/.+):(\d+)$/gm;
const NOT_THE_PROJECTS = /^\.\.\/|(^|\/)(node_modules|(site|dist)-packages)\//;

export interface IdContext {
  /** The workspace's copy of the project's folder. */
  dir: string;
  /** Takes the workspace's path out of a text. */
  portable(text: string): string;
}

/** A report may hold any text that looks like one. */
function pathOfUrl(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    return url.slice("file://".length);
  }
}

export function pathIn(dir: string, stated: string): string {
  const path = stated.startsWith("file://") ? pathOfUrl(stated) : stated;
  return isAbsolute(path) ? relative(dir, path) : path;
}

function innermostIn(dir: string, trace: string): TestResult["raisedAt"] {
  for (const [, stated = "", line] of trace.matchAll(FRAME)) {
    const file = pathIn(dir, stated);
    if (!NOT_THE_PROJECTS.test(file)) return { file, line: Number(line) };
  }
  return undefined;
}

/**
 * Gives each test an id without the workspace's path. Tests with the same name are numbered in the order that they ran.
 */
export function identify(reported: readonly ReportedTest[], { dir, portable }: IdContext): TestResult[] {
  const unique = numbering();
  return reported.map(({ file: stated, folder, project, label, place, names, message, trace, ...rest }) => {
    const raisedAt = trace && innermostIn(dir, trace);
    const file = stated && pathIn(dir, stated);
    const title = portable(label ?? [file, names.join(" > ")].filter(Boolean).join("::"));
    const plain = project ? `[${project}] ${title}` : title;
    const steady = rest.runner ? plain : plain.replace(TIMING, "").replace(/(?<=^|> )test \d+$/, "test");
    const inner = folder === undefined ? undefined : pathIn(dir, folder);
    return {
      id: unique(plain),
      ...rest,
      ...(file && { file }),
      names: names.map(portable),
      key: `${steady}\0${place === undefined ? (file ?? "") : pathIn(dir, place)}`,
      ...(inner !== undefined && { folder: inner === "" || inner.startsWith("..") ? "" : `${inner}/` }),
      ...(raisedAt && { raisedAt }),
      ...(message && { message: portable(stripVTControlCharacters(message)).trim().slice(0, MAX_MESSAGE) }),
    };
  });
}

/** Adds ` #2`, ` #3` and so on to a name that it has been given before. */
export function numbering(): (name: string) => string {
  const taken = new Set<string>();
  const repeats = new Map<string, number>();
  return (name) => {
    let id = name;
    while (taken.has(id)) {
      const count = (repeats.get(name) ?? 1) + 1;
      repeats.set(name, count);
      id = `${name} #${count}`;
    }
    taken.add(id);
    return id;
  };
}
