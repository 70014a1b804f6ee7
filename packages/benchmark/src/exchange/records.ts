import { statSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, decodeText, isJsonObject, readBounded } from "@counterfoil/core/internal";

export type Row = Record<string, unknown>;

/** Just under the longest string that Node can hold. */
const MAX_BYTES = 500 * 1024 * 1024;

/** The rows of a Parquet file, a JSON array, an object of rows by id, or JSON Lines. The content tells which. */
export async function readRows(path: string): Promise<Row[]> {
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, "test.parquet") : path;
  const bytes = readBounded(file === "-" ? 0 : file, MAX_BYTES);
  const refusal = (cause: string) => new CounterfoilError("invalid_file", `${file}: ${cause}`);
  const values =
    bytes.subarray(0, 4).toString() === "PAR1"
      ? await parquetRows(bytes).catch((error: Error) =>
          Promise.reject(refusal(`this Parquet file cannot be read: ${error.message}`)),
        )
      : jsonRows(decodeText(bytes), refusal);
  if (values.length === 0) throw refusal("it holds no record");
  const odd = values.findIndex((value) => !isJsonObject(value) || typeof value.instance_id !== "string");
  if (odd >= 0) throw refusal(`record ${odd + 1} is not an object with an instance_id`);
  return values as Row[];
}

async function parquetRows(bytes: Buffer): Promise<unknown[]> {
  const { parquetReadObjects } = await import("hyparquet");
  return parquetReadObjects({ file: new Uint8Array(bytes).buffer });
}

function jsonRows(text: string, refusal: (cause: string) => Error): unknown[] {
  let whole: unknown;
  try {
    whole = JSON.parse(text);
  } catch (error) {
    if (/^\s*(\[|\{\s*\n)/.test(text)) throw refusal(`this is not JSON: ${(error as Error).message}`);
    return text.split("\n").flatMap((line, index) => {
      try {
        return line.trim() === "" ? [] : [JSON.parse(line)];
      } catch (fault) {
        throw refusal(`line ${index + 1} is not JSON: ${(fault as Error).message}`);
      }
    });
  }
  if (Array.isArray(whole)) return whole;
  if (!isJsonObject(whole) || "instance_id" in whole) return [whole];
  return Object.entries(whole).map(([instance_id, row]) => (isJsonObject(row) ? { instance_id, ...row } : row));
}

/** Each id's last row, as SWE-bench has it, and the ids that had more than one. */
export function lastOfEach(rows: readonly Row[]): { byId: Map<string, Row>; repeated: string[] } {
  const byId = new Map<string, Row>();
  const repeated = new Set<string>();
  for (const row of rows) {
    const id = String(row.instance_id);
    if (byId.has(id)) repeated.add(id);
    byId.set(id, row);
  }
  return { byId, repeated: [...repeated] };
}
