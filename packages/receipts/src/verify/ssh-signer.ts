import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CounterfoilError, errorCode, makeScratchFolder, plainText, readBounded } from "@counterfoil/core/internal";
import { type RecordFinding, recordFinding } from "./model.js";

const NAMESPACE = "receipt-ledger";
const MAX_BYTES = 16 * 1024 * 1024;

/** Who signed a whole ledger with an SSH key, as the Python tool does, or why no allowed signer did. */
export async function ledgerSigner(
  path: string,
  ledger: Buffer,
  allowedSigners: string,
): Promise<string | RecordFinding> {
  const allowed = plainText(readBounded(allowedSigners, MAX_BYTES));
  if (!existsSync(`${path}.sig`)) {
    return recordFinding("signer", "signature_missing", path, "not signed: there is no file ledger.jsonl.sig");
  }
  const folder = makeScratchFolder("signers", remove);
  try {
    // ssh-keygen takes a BOM or a CR for part of a name, so it gets clean copies.
    writeFileSync(join(folder, "allowed"), allowed);
    writeFileSync(join(folder, "signature"), plainText(readBounded(`${path}.sig`, MAX_BYTES)));
    const names = (await sshKeygen(folder, ["find-principals"]))?.split("\n").filter(Boolean) ?? [];
    for (const name of names) {
      for (const input of [ledger, plainText(ledger)]) {
        if ((await sshKeygen(folder, ["verify", "-I", name, "-n", NAMESPACE], input)) !== undefined) return name;
      }
    }
    return names.length > 0
      ? recordFinding(
          "signer",
          "signature_mismatch",
          path,
          `the signature of ${names[0]} does not hold for this ledger`,
        )
      : recordFinding("signer", "signature_invalid", path, `its signature is by no key in ${allowedSigners}`);
  } finally {
    remove(folder);
  }
}

const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });

/** What it printed, or undefined if it said no. */
async function sshKeygen(cwd: string, args: string[], input: string | Buffer = ""): Promise<string | undefined> {
  const { spawnSync } = await import("node:child_process");
  const command = ["-Y", ...args, "-f", "allowed", "-s", "signature"];
  const { status, stdout, error } = spawnSync("ssh-keygen", command, { cwd, input, encoding: "utf8" });
  if (errorCode(error) === "ENOENT") {
    throw new CounterfoilError("program_not_found", "checking an SSH signature needs ssh-keygen; install OpenSSH");
  }
  return status === 0 ? stdout : undefined;
}
