import { lstatSync } from "node:fs";
import type { Finding } from "@counterfoil/core";

const MAX_NAMED = 20;

interface Named {
  path: string;
  path_base64?: string;
}

/** Warns of each changed file that has more names than are among `changed`: the write reached those too. */
export function hardLinkFindings(root: string, changed: readonly Named[]): Finding[] {
  const byInode = new Map<string, { path: string; others: number }>();
  for (const { path, path_base64 } of new Map(changed.map((each) => [each.path_base64 ?? each.path, each])).values()) {
    const name = path_base64 ? Buffer.from(path_base64, "base64") : Buffer.from(path);
    const stats = statsOf(Buffer.concat([Buffer.from(`${root}/`), name]));
    if (!stats?.isFile() || stats.nlink < 2) continue;
    const key = `${stats.dev} ${stats.ino}`;
    const known = byInode.get(key) ?? { path, others: stats.nlink };
    byInode.set(key, { ...known, others: known.others - 1 });
  }
  return [...byInode.values()]
    .filter(({ others }) => others > 0)
    .slice(0, MAX_NAMED)
    .map(({ path, others }) => ({
      code: "hard_link_changed",
      severity: "warning",
      path,
      message: `${path} is a hard link, so a write to it also changed ${others} other file(s), which were not seen`,
    }));
}

function statsOf(path: Buffer) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
