import { pruneCache } from "@counterfoil/run";
import { positiveNumber } from "../../frame/arguments.js";
import { defineCommand, EXIT } from "../../frame/command.js";

const inMiB = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

export default defineCommand({
  flags: {
    days: { value: "N", help: "Keep what was needed in the last N days (default: 30)" },
    all: { help: "Keep only what open work needs" },
  },
  example: "cache prune --days 7",
  run({ flags }) {
    const result = pruneCache({ days: flags.all ? 0 : positiveNumber("days", flags.days) });
    const { freed_bytes, stored_bytes, cap_bytes } = result;
    const line = `freed ${inMiB(freed_bytes)}; undo data now takes ${inMiB(stored_bytes)} of ${inMiB(cap_bytes)}`;
    return { exit: EXIT.ok, json: result, stdout: [line] };
  },
});
