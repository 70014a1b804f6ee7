import { basename, dirname, join, normalize, resolve } from "node:path";
import { type Finding, hasErrors, isJsonObject, sha256Hex } from "@counterfoil/core/internal";
import { type CodevetterCorpus, type DocumentKind, TASK_DOCUMENTS } from "@counterfoil/receipts/internal";
import { collectRefusal, Refusal } from "../model.js";
import { controlFiles } from "../repository/read.js";
import { faultsOf, jsonText, MAX_BYTES, type Pin, parseFile, readInside, writeWhole } from "./files.js";
import { changedInputs, readReceiptBytes, soundReceiptAt } from "./kept.js";
import {
  findTask,
  INDEX_NAME,
  type IndexEntry,
  isPresent,
  keptReceiptPath,
  type Listing,
  manifestPath,
  openCorpus,
  readTask,
} from "./open.js";

export interface SealOptions {
  root: string;
  /** Default: every task. */
  task?: string;
}

export interface Sealed {
  ok: boolean;
  /** The files that were rewritten. */
  written: string[];
  findings: Finding[];
}

type Loose = Record<string, unknown>;
const part = (value: unknown): Loose => (isJsonObject(value) ? value : {});
const parts = (value: unknown): Loose[] => (Array.isArray(value) ? value.map(part) : []);

/**
 * Renews every hash of a task after an edit; a hash may be blank or absent beforehand. A CodeVetter task also gets its
 * entry in the index, with `qualifications/ID.json` if that qualifies it as it now is.
 */
export function sealTasks({ root, task }: SealOptions): Sealed {
  const written: string[] = [];
  const findings: Finding[] = [];
  collectRefusal(findings, () => {
    const corpus = openCorpus(root);
    const added = corpus.unlisted.map(
      (id): Listing => ({ id, faults: [], entry: { task_id: id, manifest: { path: manifestPath(id), sha256: "" } } }),
    );
    const all = { ...corpus, tasks: [...corpus.tasks, ...added] };
    const entries = new Map(corpus.index?.document.tasks.map((entry) => [entry.task_id, entry]));
    for (const listing of task === undefined ? all.tasks : [findTask(all, task)]) {
      collectRefusal(findings, () => {
        if (listing.faults.length > 0) throw new Refusal(listing.faults);
        if (listing.entry) entries.set(listing.id, sealDriverTask(root, listing.entry, written));
        else sealCommitTask(root, listing, written);
      });
    }
    const tasks = [...entries.values()].sort((a, b) => (a.task_id < b.task_id ? -1 : 1));
    if (JSON.stringify(tasks) === JSON.stringify(corpus.index?.document.tasks ?? [])) return;
    writeWhole(join(root, INDEX_NAME), jsonText({ ...(corpus.index?.document ?? newIndex(root)), tasks }));
    written.push(join(root, INDEX_NAME));
  });
  return { ok: !hasErrors(findings), written, findings };
}

function newIndex(root: string): Omit<CodevetterCorpus, "tasks"> {
  const words = basename(resolve(root))
    .toLowerCase()
    .slice(0, 80)
    .match(/[a-z0-9]+/g);
  return {
    schema_version: "codevetter.agent-task-corpus.v1",
    corpus_id: words?.join("-") ?? "corpus",
    version: "0.1.0",
  };
}

/** Lets `renew` fill in a document's hashes, and saves it if it is then valid and differs. Returns its own hash. */
function reseal<T>(
  kind: DocumentKind<T>,
  folder: string,
  path: string,
  written: string[],
  renew: (document: Loose) => void,
): string {
  const file = join(folder, path);
  const bytes = readInside(folder, path, MAX_BYTES.large);
  const { value, place } = parseFile(file, bytes);
  const before = JSON.stringify(value);
  renew(part(value));
  const faults = faultsOf(kind, value);
  if (faults.length > 0) throw new Refusal(faults.map(place));
  if (JSON.stringify(value) === before) return sha256Hex(bytes);
  writeWhole(file, jsonText(value));
  written.push(file);
  return sha256Hex(jsonText(value));
}

/** A value of the wrong shape is left as it is, for the schema to report. */
function repin(
  folder: string,
  pin: unknown,
  digest = (path: string) => sha256Hex(readInside(folder, path, MAX_BYTES.large)),
): void {
  if (isJsonObject(pin) && typeof pin.path === "string") pin.sha256 = digest(pin.path);
}

function sealCommitTask(root: string, listing: Listing, written: string[]): void {
  const folder = join(root, dirname(manifestPath(listing.id)));
  reseal(TASK_DOCUMENTS.task, root, manifestPath(listing.id), written, (task) => {
    const listed = parts(task.controls).map(({ path }) => normalize(String(path)));
    const present = listed.filter((path) => isPresent(join(folder, path)));
    const controls = [...new Set([...present, ...controlFiles(folder)])].map((path) => ({ path }));
    const sealed = part(task.prompt).sha256;
    for (const pin of [task.prompt, task.fix, task.hidden_tests, ...controls]) repin(folder, pin);
    task.controls = controls;
    if (part(task.prompt).sha256 !== sealed) task.extensions = { ...part(task.extensions), prompt_rewritten: true };
  });
  readTask(root, listing);
}

function sealDriverTask(
  root: string,
  { task_id, manifest: { path }, qualification }: IndexEntry,
  written: string[],
): IndexEntry {
  const folder = join(root, dirname(path));
  const decodedDigest = (base64: unknown) => sha256Hex(Buffer.from(String(base64), "base64"));
  const fixtureDigests = new Map<unknown, string>();
  const nested = <T>(pin: unknown, kind: DocumentKind<T>, renew: (document: Loose) => void) =>
    repin(folder, pin, (inner) => reseal(kind, folder, inner, written, renew));

  const sha256 = reseal(TASK_DOCUMENTS.manifest, root, path, written, (manifest) => {
    const { fixture, task_packet, acceptance_contract, known_good_patch } = part(manifest.artifacts);
    repin(folder, task_packet);
    nested(acceptance_contract, TASK_DOCUMENTS.acceptance, ({ driver }) => repin(folder, driver));
    nested(fixture, TASK_DOCUMENTS.fixture, ({ files }) => {
      for (const file of parts(files)) {
        file.sha256 = decodedDigest(file.content_base64);
        fixtureDigests.set(file.path, String(file.sha256));
      }
    });
    nested(known_good_patch, TASK_DOCUMENTS.knownGood, ({ files }) => {
      for (const file of parts(files)) {
        file.before_sha256 = fixtureDigests.get(file.path) ?? file.before_sha256;
        file.after_sha256 = decodedDigest(file.after_base64);
      }
    });
  });

  const entry = { task_id, manifest: { path, sha256 } };
  const task = readTask(root, { id: task_id, entry, faults: [] });
  const proof = [keptReceiptPath(task_id), qualification?.path].find((each) => {
    const receipt = each === undefined ? undefined : soundReceiptAt(join(root, each));
    return receipt?.qualified && changedInputs(receipt, task).length === 0;
  });
  const pinOf = (each: string): Pin => ({ path: each, sha256: sha256Hex(readReceiptBytes(join(root, each))) });
  return proof ? { ...entry, qualification: pinOf(proof) } : entry;
}
