import { lstatSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, closestName, type Finding, isJsonObject, UsageError } from "@counterfoil/core/internal";
import { type CodevetterCorpus, TASK_DOCUMENTS } from "@counterfoil/receipts/internal";
import { readDriverTask } from "../driver/read.js";
import { collectRefusal, Refusal, type Task } from "../model.js";
import { readCommitTask } from "../repository/read.js";
import { faultsOf, MAX_BYTES, parseFile, readInside } from "./files.js";

export const INDEX_NAME = "corpus.json";
/** CodeVetter's limit on the index suits its 50 tasks. Ours grows with the corpus. */
const INDEX_BYTES_PER_TASK = 2048;

export type IndexEntry = CodevetterCorpus["tasks"][number];

export interface Listing {
  id: string;
  /** Its entry in the index. One of ours has none. */
  entry?: IndexEntry;
  /** What is wrong with that entry. */
  faults: Finding[];
}

export interface Corpus {
  root: string;
  index?: { document: CodevetterCorpus; bytes: Buffer };
  /** Sorted by id. None has been read yet. */
  tasks: Listing[];
  /** Folders that hold a CodeVetter task which the index does not list. */
  unlisted: string[];
}

export const manifestPath = (id: string) => `tasks/${id}/task.json`;
export const keptReceiptPath = (id: string) => `qualifications/${id}.json`;
export const isPresent = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Lists the tasks in `corpus.json` and under `tasks/`. Throws a `Refusal` if the index as a whole is wrong. */
export function openCorpus(root: string): Corpus {
  const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const [hasIndex, hasTasks] = isFolder(root) ? [isPresent(join(root, INDEX_NAME)), isFolder(join(root, "tasks"))] : [];
  if (!hasIndex && !hasTasks) {
    throw new CounterfoilError("corpus_not_found", `${root} is no corpus: it has neither ${INDEX_NAME} nor tasks/`);
  }
  const { index, tasks } = hasIndex ? readIndex(root) : { index: undefined, tasks: [] };
  const listed = new Set(tasks.flatMap(({ id, entry }) => [manifestPath(id), entry?.manifest.path]));
  const unlisted: string[] = [];
  for (const entry of hasTasks ? readdirSync(join(root, "tasks"), { withFileTypes: true }) : []) {
    const path = manifestPath(entry.name);
    if (entry.isFile() || entry.name.startsWith(".") || listed.has(path) || !isPresent(join(root, path))) continue;
    if (isDriverManifest(root, path)) unlisted.push(entry.name);
    else tasks.push({ id: entry.name, faults: [] });
  }
  return { root, index, tasks: tasks.sort((a, b) => (a.id < b.id ? -1 : 1)), unlisted };
}

/** A fault within one entry spoils that task alone. */
function readIndex(root: string): Pick<Corpus, "index" | "tasks"> {
  const file = join(root, INDEX_NAME);
  const bytes = readInside(root, INDEX_NAME, MAX_BYTES.large);
  const { value, place } = parseFile(file, bytes);
  const { tasks: entries, ...head } = isJsonObject(value) ? value : { tasks: undefined };
  const named = Array.isArray(entries) && entries.every((each) => /^[\w.-]+$/.test(each?.task_id ?? ""));
  const faults = faultsOf(TASK_DOCUMENTS.index, value);
  if (!named || faults.some(({ pointer = "" }) => !pointer.startsWith("/tasks/"))) throw new Refusal(faults.map(place));

  const limit = Math.max(MAX_BYTES.document, entries.length * INDEX_BYTES_PER_TASK);
  if (bytes.length > limit)
    throw Refusal.of("too_large", file, `this file has ${bytes.length} bytes; the limit is ${limit}`);
  const tasks = (entries as IndexEntry[]).map((entry, at): Listing => {
    const own = faults.length === 0 ? [] : faultsOf(TASK_DOCUMENTS.index, { ...head, tasks: [entry] });
    const moved = own.map((each) => ({
      ...each,
      pointer: each.pointer?.replace("/tasks/0", `/tasks/${at}`),
      message: each.message.replace("tasks.0", `tasks.${at}`),
    }));
    return { id: String(entry.task_id), ...(own.length === 0 && { entry }), faults: moved.map(place) };
  });
  return { index: { document: value as CodevetterCorpus, bytes }, tasks };
}

/** One that cannot be read is listed as one of ours, whose reader will say what is wrong. */
function isDriverManifest(root: string, path: string): boolean {
  const value = collectRefusal([], () => parseFile(path, readInside(root, path, MAX_BYTES.document)).value);
  return isJsonObject(value) && value.schema_version === TASK_DOCUMENTS.manifest.version;
}

export function findTask({ root, tasks, unlisted }: Corpus, id: string): Listing {
  const listing = tasks.find((each) => each.id === id);
  if (listing) return listing;
  const near = closestName(
    id,
    tasks.map((each) => each.id),
  );
  const advice = unlisted.includes(id) ? `; task seal adds it to ${INDEX_NAME}` : near ? `; did you mean ${near}?` : "";
  throw new UsageError("unknown_task", `${root} has no task "${id}"${advice}`);
}

/** Reads a task and checks every hash. Throws a `Refusal` that names the file at fault. */
export function readTask(root: string, { id, entry, faults }: Listing): Task {
  if (faults.length > 0) throw new Refusal(faults);
  return entry ? readDriverTask(root, entry) : readCommitTask(root, id, manifestPath(id));
}

export function readNamedTask(root: string, id: string): Task {
  return readTask(root, findTask(openCorpus(root), id));
}
