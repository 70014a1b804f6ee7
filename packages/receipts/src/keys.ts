import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { couldNot, decodeText, readBounded, sha256Hex, UsageError } from "@counterfoil/core/internal";

const MAX_BYTES = 64 * 1024;

export interface SigningKey {
  /** Hex SHA-256 of the public key's SPKI DER. */
  id: string;
  privateKey: KeyObject;
}

export interface PublicKey {
  /** Hex SHA-256 of its SPKI DER. */
  id: string;
  publicKey: KeyObject;
}

/** Reads an Ed25519 or P-256 private key in PEM. Throws a `UsageError` with the code `invalid_key` for any other. */
export function loadSigningKey(path: string): SigningKey {
  const pem = readPem(path);
  if (pem.includes("PUBLIC KEY-----")) throw refusal(path, "is a public key; signing takes the private one");
  const privateKey = importKey(path, () => createPrivateKey(pem));
  return { id: idOf(createPublicKey(privateKey)), privateKey };
}

/** Reads an Ed25519 or P-256 public key in PEM. Throws a `UsageError` with the code `invalid_key` for any other. */
export function loadPublicKey(path: string): PublicKey {
  const pem = readPem(path);
  if (pem.includes("PRIVATE KEY-----")) throw refusal(path, "is a private key; checking takes the public one");
  const publicKey = importKey(path, () => createPublicKey(pem));
  return { id: idOf(publicKey), publicKey };
}

/** Writes a new private key to `path`, for its owner's eyes only, and the public key beside it. Never overwrites. */
export function writeKeyPair(path: string, type: "ed25519" | "p256" = "ed25519") {
  const pair = type === "p256" ? generateKeyPairSync("ec", { namedCurve: "P-256" }) : generateKeyPairSync("ed25519");
  const publicPath = `${path.replace(/(?:\.key)?(?:\.pem)?$/, "")}.pub.pem`;
  create(path, pair.privateKey.export({ type: "pkcs8", format: "pem" }), 0o600);
  try {
    create(publicPath, pair.publicKey.export({ type: "spki", format: "pem" }), 0o644);
  } catch (error) {
    rmSync(path);
    throw error;
  }
  return { id: idOf(pair.publicKey), type, privatePath: path, publicPath };
}

function create(path: string, content: string | Buffer, mode: number): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: "wx", mode });
  } catch (error) {
    throw couldNot(`create ${path}`, error);
  }
}

function readPem(path: string): string {
  const pem = decodeText(readBounded(path, MAX_BYTES))
    .trim()
    .replace(/\s*\n\s*/g, "\n");
  if (/^ssh-|^ecdsa-|OPENSSH/.test(pem))
    throw refusal(path, "is an OpenSSH key; make a PEM pair with counterfoil keygen");
  if (/^-.*ENCRYPTED|^Proc-Type/m.test(pem)) throw refusal(path, "has a passphrase; remove it with openssl pkey");
  return pem;
}

function importKey(path: string, load: () => KeyObject): KeyObject {
  let key: KeyObject;
  try {
    key = load();
  } catch {
    throw refusal(path, "is not a key in PEM form; make one with counterfoil keygen");
  }
  const type = key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType;
  if (type !== "ed25519" && type !== "prime256v1") throw refusal(path, `is of type ${type}; use Ed25519 or P-256`);
  return key;
}

function idOf(publicKey: KeyObject): string {
  return sha256Hex(publicKey.export({ type: "spki", format: "der" }));
}

function refusal(path: string, cause: string): UsageError {
  return new UsageError("invalid_key", `${path} ${cause}`);
}
