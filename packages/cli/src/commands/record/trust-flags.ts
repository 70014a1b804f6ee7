import { loadPublicKey, type Verification, type VerifyOptions } from "@counterfoil/receipts";
import { EXIT, type Flags, type FlagValues } from "../../frame/command.js";
import { UPPER_KINDS } from "./kinds.js";

export const TRUST_FLAGS = {
  key: { value: "PUB.pem", repeats: true, help: "Require each receipt to be signed by one of these keys" },
  against: { value: "DIR", help: "Exit 3 unless this is the tree that the receipt ended on" },
  head: { value: "HEX", repeats: true, help: "Require a ledger head that verify printed earlier" },
  "allowed-signers": { value: "FILE", help: "Require the Python tool's SSH signature on each ledger" },
} as const satisfies Flags;

export const VERDICT_EXITS: Record<Verification["status"], number> = {
  pass: EXIT.ok,
  fail: EXIT.fail,
  stale: EXIT.stale,
  unknown: EXIT.noVerdict,
};

export function verifyOptions(flags: FlagValues<typeof TRUST_FLAGS>): VerifyOptions {
  return {
    keys: flags.key?.map(loadPublicKey),
    against: flags.against,
    heads: flags.head,
    allowedSigners: flags["allowed-signers"],
    kinds: UPPER_KINDS,
  };
}
