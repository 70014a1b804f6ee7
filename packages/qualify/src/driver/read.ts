import { dirname, join, resolve } from "node:path";
import { type CodevetterCorpus, type DocumentKind, TASK_DOCUMENTS } from "@counterfoil/receipts/internal";
import { MAX_BYTES, type Pin, parseAs, readPinned } from "../corpus/files.js";
import { type DriverTask, Refusal } from "../model.js";

export function readDriverTask(
  root: string,
  { task_id: id, manifest: pin }: CodevetterCorpus["tasks"][number],
): DriverTask {
  const folder = join(root, dirname(pin.path));
  const manifest = readDocument(TASK_DOCUMENTS.manifest, root, pin);
  const { artifacts, lane, runtime, category } = manifest;
  const fixture = readDocument(TASK_DOCUMENTS.fixture, folder, artifacts.fixture);
  const acceptance = readDocument(TASK_DOCUMENTS.acceptance, folder, artifacts.acceptance_contract);
  const knownGood = readDocument(TASK_DOCUMENTS.knownGood, folder, artifacts.known_good_patch);
  const files = new Map(fixture.files.map(({ path, content_base64 }) => [path, Buffer.from(content_base64, "base64")]));
  const refuse = (code: string, { path }: Pin, message: string) => Refusal.of(code, join(folder, path), message);

  const named = [
    [manifest, join(root, pin.path)],
    [acceptance, join(folder, artifacts.acceptance_contract.path)],
    [knownGood, join(folder, artifacts.known_good_patch.path)],
  ] as const;
  for (const [{ task_id }, file] of named) {
    if (task_id !== id) throw Refusal.of("task_id_mismatch", file, `task_id is ${task_id}, but the index says ${id}`);
  }
  for (const list of ["required_checks", "regression_checks"] as const) {
    if (acceptance[list].map((check) => check.id).join() === manifest[list].join()) continue;
    throw refuse("checks_mismatch", artifacts.acceptance_contract, `${list} differs from the manifest's`);
  }
  if (files.has(acceptance.driver.path)) {
    throw refuse("driver_exposed", artifacts.fixture, `the fixture holds ${acceptance.driver.path}, the driver's path`);
  }
  const stranger = knownGood.files.find(({ path }) => !files.has(path));
  if (stranger) throw refuse("unknown_file", artifacts.known_good_patch, `${stranger.path} is not in the fixture`);

  return {
    format: "codevetter",
    id,
    inputs: {
      manifest: pin.sha256,
      fixture: artifacts.fixture.sha256,
      acceptance_contract: artifacts.acceptance_contract.sha256,
      known_good: artifacts.known_good_patch.sha256,
      prompt: artifacts.task_packet.sha256,
      driver: acceptance.driver.sha256,
    },
    labels: { lane, runtime, category },
    prompt: readPinned(folder, artifacts.task_packet, MAX_BYTES.program),
    files,
    fix: knownGood.files.map(({ path, before_sha256, after_base64 }) => ({
      path,
      before: before_sha256,
      content: Buffer.from(after_base64, "base64"),
    })),
    fixFile: resolve(folder, artifacts.known_good_patch.path),
    acceptance,
    driver: {
      path: resolve(folder, acceptance.driver.path),
      source: readPinned(folder, acceptance.driver, MAX_BYTES.program),
    },
  };
}

function readDocument<T>(kind: DocumentKind<T>, folder: string, pin: Pin): T {
  return parseAs(kind, join(folder, pin.path), readPinned(folder, pin, MAX_BYTES.document));
}
