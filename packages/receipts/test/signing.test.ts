import { execFileSync, spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { copyFileSync, existsSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPublicKey, loadSigningKey, verifyReceipts, writeKeyPair, writeReceipt } from "@counterfoil/receipts";
import { describe, expect, it } from "vitest";
import { lacks, tempFolder } from "#support";
import { sealReceipt } from "../src/seal.js";
import { codes, edit, keyPair, read, record, rewriteLedger, sample } from "./record.js";

const signatureOf = (path) => path.replace(/json$/, "intoto.jsonl");

describe.each(["ed25519", "p256"])("%s", (type) => {
  it("verifies with its own key, among others, and with no other", async () => {
    const [{ sign, keys, id }, other] = [keyPair(type), keyPair(type)];
    const { out } = await record({ sign });
    const result = await verifyReceipts([out], { keys: [...other.keys, ...keys] });
    expect([result.signer, result.receipts[0].signed_by]).toEqual(["pass", id]);
    expect(codes(await verifyReceipts([out], { keys: other.keys }))).toEqual(Array(3).fill("signature_invalid"));
  });

  it.skipIf(lacks("cosign", "version"))("is accepted by cosign, offline, for that file alone", async () => {
    const { sign, publicPath } = keyPair(type);
    const { paths } = await record({ sign });
    const flags = ["--type", "urn:counterfoil:attestation:receipt:v1", "--insecure-ignore-tlog=true"];
    const cosign = (file) =>
      spawnSync("cosign", [
        "verify-blob-attestation",
        "--key",
        publicPath,
        "--signature",
        signatureOf(paths[0]),
        ...flags,
        file,
      ]).status;
    expect([cosign(paths[0]), cosign(paths[1])]).toEqual([0, 1]);
  });
});

describe("someone without the key", () => {
  const resign = (path, change) => edit(signatureOf(path), (text) => JSON.stringify(change(JSON.parse(text))));
  it.each([
    ["drops a signature", "signature_missing", ({ paths }) => rmSync(signatureOf(paths[1]))],
    ["garbles a signature", "signature_invalid", ({ paths }) => edit(signatureOf(paths[1]), () => "{")],
    [
      "borrows a signature",
      "signature_mismatch",
      ({ paths }) => copyFileSync(signatureOf(paths[0]), signatureOf(paths[1])),
    ],
    [
      "edits the statement",
      "signature_invalid",
      ({ paths }) =>
        resign(paths[0], (envelope) => ({
          ...envelope,
          payload: btoa(atob(envelope.payload).replace("fail", "pass")),
        })),
    ],
    ["reorders and rechains", "signature_mismatch", ({ out, paths }) => rewriteLedger(out, paths.toReversed())],
    [
      "removes a failure and rechains",
      "signature_mismatch",
      ({ out, paths }) => {
        for (const path of [paths[0], signatureOf(paths[0])]) rmSync(path);
        rewriteLedger(out, paths.slice(1));
      },
    ],
    [
      "reseals a receipt and rechains",
      "signature_mismatch",
      ({ out, paths }) => {
        writeFileSync(paths[2], JSON.stringify(sealReceipt({ ...sample("pass"), task: "other" })));
        rewriteLedger(out, paths);
      },
    ],
  ])("%s", async (_, code, tamper) => {
    const { sign, keys } = keyPair();
    const folder = await record({ sign });
    tamper(folder);
    const result = await verifyReceipts([folder.out], { keys });
    expect([result.shape, result.integrity, result.signer]).toEqual(["pass", "pass", "fail"]);
    expect(new Set(codes(result))).toEqual(new Set([code]));
  });
});

it("takes a signature left behind for a removed receipt", async () => {
  const { out, paths } = await record({ sign: keyPair().sign });
  rmSync(paths[2]);
  rewriteLedger(out, paths.slice(0, 2));
  expect((await verifyReceipts([out])).findings).toMatchObject([{ code: "receipt_missing", path: paths[2] }]);
});

it("survives a kill before the renames, which the next writer finishes", async () => {
  const { sign, keys } = keyPair();
  const { out, paths } = await record({ sign });
  renameSync(paths[2], join(out, ".pending"));
  renameSync(signatureOf(paths[2]), join(out, ".pending-signature"));
  expect((await verifyReceipts([out], { keys })).ok).toBe(true);
  await writeReceipt(sample("pass"), { out, sign });
  expect([existsSync(signatureOf(paths[2])), (await verifyReceipts([out], { keys })).ok]).toEqual([true, true]);
});

describe("key files", () => {
  it("are private, and never overwritten", () => {
    const { privatePath, publicPath } = keyPair();
    expect(statSync(privatePath).mode & 0o777).toBe(0o600);
    expect(() => writeKeyPair(privatePath)).toThrow(expect.objectContaining({ code: "file_exists" }));
    rmSync(privatePath);
    expect(() => writeKeyPair(privatePath)).toThrow(publicPath);
    expect(existsSync(privatePath)).toBe(false);
  });

  it("read the same however they were pasted and saved", () => {
    const { privatePath, publicPath, id } = keyPair();
    for (const path of [privatePath, publicPath]) {
      edit(path, (text) => Buffer.from(`\ufeff\n${text.replaceAll("\n", "  \r\n\r\n  ")}`, "utf16le"));
    }
    expect([loadSigningKey(privatePath).id, loadPublicKey(publicPath).id]).toEqual([id, id]);
  });

  it("are refused with the cause", () => {
    const { privatePath, publicPath } = keyPair();
    const pem = (curve, more) =>
      generateKeyPairSync("ec", { namedCurve: curve }).privateKey.export({ type: "pkcs8", format: "pem", ...more });
    const folder = tempFolder({
      junk: "hello",
      p384: pem("P-384"),
      locked: pem("P-256", { cipher: "aes-256-cbc", passphrase: "open" }),
      ssh: "ssh-ed25519 AAAA",
    });
    expect(() => loadSigningKey(publicPath)).toThrow("is a public key");
    expect(() => loadPublicKey(privatePath)).toThrow("is a private key");
    for (const [name, cause] of Object.entries({
      junk: "not a key",
      p384: "secp384r1",
      locked: "passphrase",
      ssh: "OpenSSH",
    })) {
      expect(() => loadSigningKey(join(folder, name))).toThrow(cause);
    }
  });
});

describe.skipIf(lacks("sh", "-c", "command -v ssh-keygen"))("a ledger's SSH signature", () => {
  async function signedLedger(namespace = "receipt-ledger") {
    const folder = await record();
    const key = join(tempFolder(), "key");
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
    execFileSync("ssh-keygen", ["-q", "-Y", "sign", "-n", namespace, "-f", key, folder.ledger], { stdio: "pipe" });
    writeFileSync(`${key}.allowed`, `\ufeffci@example.com ${read(`${key}.pub`).trim()}\r\n`);
    return { ...folder, allowedSigners: `${key}.allowed` };
  }

  it("names its signer, and covers the tail", async () => {
    const { out, paths, allowedSigners } = await signedLedger();
    expect((await verifyReceipts([out], { allowedSigners })).receipts[0].signed_by).toBe("ci@example.com");
    rmSync(paths[2]);
    rewriteLedger(out, paths.slice(0, 2));
    expect(codes(await verifyReceipts([out], { allowedSigners }))).toEqual(["signature_mismatch"]);
  });

  it("fails when absent, by a stranger, or made for another purpose", async () => {
    const [ours, other] = [await signedLedger(), await signedLedger("file")];
    const check = async (out, { allowedSigners }) => codes(await verifyReceipts([out], { allowedSigners }));
    expect(await check(ours.out, other)).toEqual(["signature_invalid"]);
    expect(await check(other.out, other)).toEqual(["signature_mismatch"]);
    rmSync(`${ours.ledger}.sig`);
    expect(await check(ours.out, ours)).toEqual(["signature_missing"]);
  });
});
