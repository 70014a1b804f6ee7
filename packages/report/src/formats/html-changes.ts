import type { ChangeRow, Entry } from "../model.js";
import { type Markup, markup } from "./markup.js";
import { breachedPaths } from "./selection.js";

const MOST_ROWS = 5000;
const MOST_LEVELS = 32;
/** A folder with more files than this, and no breach, starts closed. */
const OPEN_UP_TO = 25;

interface Branch {
  folders: Map<string, Branch>;
  files: { name: string; change: ChangeRow; isBreach: boolean }[];
  total: number;
  breaches: number;
}

const newBranch = (): Branch => ({ folders: new Map(), files: [], total: 0, breaches: 0 });

/** The changes as a tree of folders. Where there are too many, the breaches are the ones that stay. */
export function changeTree(entry: Entry): Markup {
  const breached = breachedPaths(entry);
  const rows = (entry.changes ?? []).map((change) => ({
    change,
    isBreach: breached.has(change.path) || breached.has(change.from),
  }));
  const root = newBranch();
  for (const row of rows.toSorted((a, b) => Number(b.isBreach) - Number(a.isBreach)).slice(0, MOST_ROWS)) {
    const names = row.change.path.split("/");
    let branch = root;
    for (const name of names.splice(0, Math.min(names.length - 1, MOST_LEVELS))) {
      const next = branch.folders.get(name) ?? newBranch();
      branch.folders.set(name, next);
      branch = next;
      branch.total++;
      branch.breaches += Number(row.isBreach);
    }
    branch.files.push({ name: names.join("/"), ...row });
  }
  const rest = rows.length - MOST_ROWS;
  return markup`<div class="tree">${branchList(root)}</div>${rest > 0 && markup`<p class="muted">and ${rest} more in the receipt</p>`}`;
}

function branchList({ folders, files }: Branch): Markup {
  const items = files.map(
    ({ name, change: { path, kind, from }, isBreach }) =>
      markup`<li class="file${isBreach && " breach"}" data-path="${path}"><span class="name">${name}</span>
<span class="change" data-kind="${kind}">${kind}${from !== undefined && markup` from <bdi>${from}</bdi>`}</span>
${isBreach && markup`<span class="badge fail">breach</span>`}</li>`,
  );
  return markup`<ul>${[...folders].map(([name, branch]) => folderItem(name, branch))}${items}</ul>`;
}

function folderItem(name: string, branch: Branch): Markup {
  const [only] = branch.folders;
  if (only && branch.folders.size === 1 && branch.files.length === 0) return folderItem(`${name}/${only[0]}`, only[1]);
  const open = branch.breaches > 0 || branch.total <= OPEN_UP_TO;
  return markup`<li class="folder${branch.breaches > 0 && " breached"}"><details${open && " open"}>
<summary><span class="name">${name}/</span> <span class="muted">${branch.total}</span></summary>${branchList(branch)}</details></li>`;
}
