import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { sha256Hex } from "@counterfoil/core";
import { loadPublicKey, loadSigningKey, writeKeyPair, writeReceipt } from "@counterfoil/receipts";
import { repoRoot, tempFolder } from "#support";
import { FIRST_PREV, ledgerLine } from "../src/ledger.js";

export const read = (path) => readFileSync(path, "utf8");
export const fixture = (name) => join(repoRoot, "conformance/documents", name);
export const sample = (name) => JSON.parse(read(fixture(`run.v1/${name}.json`)));
export const edit = (path, change) => writeFileSync(path, change(read(path)));

/** A receipts folder with a failed, a passed and an unverified run. */
export async function record(options = {}) {
  const out = options.out ?? tempFolder();
  const paths = [];
  for (const name of ["fail", "pass", "unverified"]) {
    paths.push((await writeReceipt(sample(name), { ...options, out })).path);
  }
  return { out, paths, ledger: join(out, "ledger.jsonl") };
}

/** What someone who can write the folder would do: a new, sound chain over these files. */
export function rewriteLedger(out, paths) {
  let prev = FIRST_PREV;
  const lines = paths.map((path) => {
    const line = ledgerLine({ file: basename(path), prev, sha256: sha256Hex(readFileSync(path)) });
    prev = sha256Hex(line);
    return `${line}\n`;
  });
  writeFileSync(join(out, "ledger.jsonl"), lines.join(""));
}

export function keyPair(type) {
  const files = writeKeyPair(join(tempFolder(), "key.pem"), type);
  return { ...files, sign: loadSigningKey(files.privatePath), keys: [loadPublicKey(files.publicPath)] };
}

export const codes = ({ findings }) => findings.map(({ code }) => code);
