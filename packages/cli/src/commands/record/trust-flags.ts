import { loadPublicKey, type Verification, type VerifyOptions } from "@counterfoil/receipts";
import { EXIT, type Flags, type FlagValues } from "../../frame/command.js";
import { UPPER_KINDS } from "./kinds.js";

export const TRUST_FLAGS = {
  key: { value: "PUB.pem", repeats: true, help: "Require each receipt to be signed by one of these keys" },
  against: { value: "DIR", help: "Exit 3 if this folder's files have changed since the receipt was written" },
  head: {
    value: "HEX",
    repeats: true,
    help: "Require the ledger to still hold this head, which verify printed earlier",
  },
  "allowed-signers": {
    value: "FILE",
    help: "For ledgers of receipt-evidence: require an SSH signature by one of these signers",
  },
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
