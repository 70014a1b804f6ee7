import { existsSync, readdirSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { type FilePatch, parsePatch, touchedPaths } from "@counterfoil/patch";
import { TASK_DOCUMENTS } from "@counterfoil/receipts/internal";
import { MAX_BYTES, type Pin, parseAs, readInside, readPinned } from "../corpus/files.js";
import { type CommitTask, Refusal } from "../model.js";

export function readCommitTask(root: string, id: string, path: string): CommitTask {
  const [file, folder] = [join(root, path), join(root, dirname(path))];
  const bytes = readInside(root, path, MAX_BYTES.large);
  const manifest = parseAs(TASK_DOCUMENTS.task, file, bytes);
  const { task_id, prompt, fix, hidden_tests, controls, lane = null, runtime = null, category = null } = manifest;
  if (task_id !== id)
    throw Refusal.of("task_id_mismatch", file, `task_id is ${task_id}, but its folder is named ${id}`);
  const unsealed = controlFiles(folder).find((each) => !controls.some((pin) => normalize(pin.path) === each));
  if (unsealed)
    throw Refusal.of("unsealed_control", join(folder, unsealed), "task.json does not list this control; run task seal");

  const patchAt = (pin: Pin) => readPatch(join(folder, pin.path), readPinned(folder, pin, MAX_BYTES.large));
  const withheld = manifest.extensions?.withheld_fix;
  const fixFiles = withheld ? [] : patchAt(fix);
  return {
    format: "repository",
    id,
    inputs: {
      manifest: sha256Hex(bytes),
      prompt: prompt.sha256,
      fix: fix.sha256,
      ...(hidden_tests && { hidden_tests: hidden_tests.sha256 }),
      ...Object.fromEntries(controls.map((pin) => [`control ${pin.path}`, pin.sha256])),
    },
    labels: { lane, runtime, category },
    prompt: readPinned(folder, prompt, MAX_BYTES.program),
    manifest,
    fix: fixFiles,
    fixPaths: withheld ?? touchedPaths(fixFiles),
    hiddenTests: hidden_tests ? patchAt(hidden_tests) : [],
    controls: controls.map((pin) => ({ path: pin.path, files: patchAt(pin) })),
  };
}

/** The author's wrong solutions, from the task's folder. */
export function controlFiles(folder: string): string[] {
  const names = existsSync(join(folder, "controls")) ? readdirSync(join(folder, "controls")) : [];
  return names
    .filter((name) => /\.(patch|diff)$/.test(name))
    .sort()
    .map((name) => `controls/${name}`);
}

export function readPatch(file: string, bytes: Uint8Array): FilePatch[] {
  const { ok, files, findings } = parsePatch(bytes);
  if (ok) return files;
  throw new Refusal(findings.map((finding) => ({ ...finding, path: file })));
}
