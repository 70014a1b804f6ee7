// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/ledger-entry.v1.js";

export const ledgerEntrySchema = validate as Schema<LedgerEntry>;

/**
 * One line of a folder's ledger.jsonl, which lists its receipts in the order that they were written.
 */
export interface LedgerEntry {
  /**
   * The receipt's file name in this folder; never a path.
   */
  file: string;
  /**
   * Hex SHA-256 of the line before, without its line ending; 64 zeros on the first line.
   */
  prev: string;
  /**
   * Hex SHA-256 of the receipt file's bytes.
   */
  sha256: string;
  [k: string]: unknown;
}
