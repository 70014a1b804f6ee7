import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Finding, isJsonObject } from "@counterfoil/core/internal";
import {
  type CodevetterReceipt,
  type CodevetterReceiptV1,
  type QualificationReceipt,
  validateDocument,
} from "@counterfoil/receipts/internal";
import { collectRefusal, Refusal, type Task } from "../model.js";
import { MAX_BYTES, parseFile, readInside } from "./files.js";

export type AnyReceipt = QualificationReceipt | CodevetterReceipt | CodevetterReceiptV1;

const QUALIFICATION = /^(counterfoil\.|codevetter\.agent-task-)qualification\./;
const LEDGER_RECEIPT = /^\d{8}T\d{6}Z-[0-9a-f]{8}\.json$/;

export const isLedgerReceipt = (file: string) => LEDGER_RECEIPT.test(basename(file));
export const readReceiptBytes = (file: string) => readInside(dirname(file), basename(file), MAX_BYTES.large);

/** Undefined for JSON of another kind. Throws a `Refusal` for a receipt that does not validate. */
export function parseReceipt(file: string, bytes: Uint8Array): AnyReceipt | undefined {
  const { value } = parseFile(file, bytes);
  if (!isJsonObject(value) || !QUALIFICATION.test(String(value.schema_version))) return undefined;
  const { valid, findings } = validateDocument(bytes);
  if (!valid) throw new Refusal(findings.map((finding): Finding => ({ ...finding, path: file })));
  return value as unknown as AnyReceipt;
}

/** The receipt at `file`, if a valid one is there. */
export function soundReceiptAt(file: string): AnyReceipt | undefined {
  return collectRefusal([], () => parseReceipt(file, readReceiptBytes(file)));
}

/** For each task, the file of its newest valid receipt among a ledger's. */
export function newestInLedger(folder: string): Map<string, { file: string; ended_at: string }> {
  const newest = new Map<string, { file: string; ended_at: string }>();
  for (const name of existsSync(folder) ? readdirSync(folder).filter(isLedgerReceipt) : []) {
    const file = join(folder, name);
    const receipt = soundReceiptAt(file);
    if (!receipt || !("ended_at" in receipt)) continue;
    const { task_id, ended_at } = receipt;
    if (ended_at >= (newest.get(task_id)?.ended_at ?? "")) newest.set(task_id, { file, ended_at });
  }
  return newest;
}

/** Which of the task's inputs have changed since the receipt was written. */
export function changedInputs(receipt: AnyReceipt, task: Task): string[] {
  if (receipt.task_id !== task.id) return ["task_id"];
  const recorded: Record<string, string | undefined> =
    "inputs" in receipt
      ? receipt.inputs
      : {
          manifest: receipt.manifest_sha256,
          ...("fixture_sha256" in receipt && {
            fixture: receipt.fixture_sha256,
            acceptance_contract: receipt.acceptance_contract_sha256,
            known_good: receipt.known_good_sha256,
          }),
        };
  return Object.keys(recorded).filter((role) => recorded[role] !== task.inputs[role]);
}

export const staleMessage = (id: string, changed: string[]) =>
  `${id} has changed since this receipt: ${changed.join(", ")}`;
