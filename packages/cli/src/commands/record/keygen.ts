import { writeKeyPair } from "@counterfoil/receipts";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand, EXIT } from "../../frame/command.js";

export default defineCommand({
  flags: {
    out: { value: "KEY.pem", help: "The private key's file (default: counterfoil.pem); KEY.pub.pem goes beside it" },
    type: { value: "TYPE", help: "ed25519 (default) or p256" },
  },
  example: "keygen --out ~/.keys/ci.pem",
  run({ flags }) {
    const type = oneOf("--type", flags.type ?? "ed25519", ["ed25519", "p256"]);
    const { id, privatePath, publicPath } = writeKeyPair(flags.out ?? "counterfoil.pem", type);
    return {
      exit: EXIT.ok,
      json: { ok: true, id, type, private_key: privatePath, public_key: publicPath },
      stdout: [
        `private key  ${privatePath}  (for --sign)`,
        `public key   ${publicPath}  (for verify --key)`,
        `key id       ${id}`,
      ],
      stderr: ["Keep the private key where the agent cannot read it: whoever reads it can sign any receipt."],
    };
  },
});
