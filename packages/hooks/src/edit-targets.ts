import { type Dirent, existsSync, readdirSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import type { HookEvent } from "./event.js";

/** Gemini CLI looks in 50, but skips the ignored ones. */
const MAX_FOLDERS = 500;
const UNSEARCHED = [".git", "node_modules", ".venv"];

/** The absolute paths that an edit tool will write. */
export function editTargets({ paths, searches }: HookEvent, cwd: string): string[] {
  return paths.flatMap((path) => {
    const direct = resolve(cwd, path);
    if (!searches || isAbsolute(path) || existsSync(direct)) return direct;
    const found = filesEndingIn(path, cwd);
    // With several matches we cannot tell which file the tool will write. The check at the end of the turn judges it.
    return found.length > 1 ? [] : (found[0] ?? direct);
  });
}

/** Breadth first, as the tool searches. */
function filesEndingIn(path: string, top: string): string[] {
  const [folders, found] = [[top], [] as string[]];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const full = join(folder, entry.name);
      if (entry.isDirectory() && !UNSEARCHED.includes(entry.name) && folders.length < MAX_FOLDERS) folders.push(full);
      if (entry.isFile() && `/${path}`.endsWith(`/${entry.name}`) && full.endsWith(path)) found.push(full);
    }
  }
  return found;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
