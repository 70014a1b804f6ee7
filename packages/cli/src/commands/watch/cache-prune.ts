import { pruneEnvironments } from "@counterfoil/qualify";
import { pruneCache } from "@counterfoil/run/internal";
import { pruneResults, pruneWorkspaces } from "@counterfoil/trial/internal";
import { positiveNumber } from "../../frame/arguments.js";
import { defineCommand, EXIT } from "../../frame/command.js";

const DEFAULT_DAYS = 30;
const DAY_MS = 24 * 60 * 60 * 1000;

const inMiB = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

export default defineCommand({
  flags: {
    days: { value: "N", help: "Keep what was needed in the last N days (default: 30)" },
    all: { help: "Remove everything that an unfinished begin or agent turn does not need" },
  },
  example: "cache prune --days 7",
  run({ flags }) {
    const days = flags.all ? 0 : (positiveNumber("days", flags.days) ?? DEFAULT_DAYS);
    const result = pruneCache({ days });
    const usedBefore = days === 0 ? Number.POSITIVE_INFINITY : Date.now() - days * DAY_MS;
    result.freed_bytes += pruneWorkspaces(usedBefore) + pruneResults(usedBefore) + pruneEnvironments(usedBefore);
    const { freed_bytes, stored_bytes, cap_bytes } = result;
    const line = `freed ${inMiB(freed_bytes)}; undo data now takes ${inMiB(stored_bytes)} of ${inMiB(cap_bytes)}`;
    return { exit: EXIT.ok, json: result, stdout: [line] };
  },
});
