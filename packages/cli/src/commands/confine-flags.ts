import type { ConfineOptions } from "@counterfoil/exec";
import type { Flags, FlagValues } from "../frame/command.js";

export const CONFINE_FLAGS = {
  confine: { help: "Let the command write only to its own folder and a private temporary one (needs bubblewrap)" },
  "no-network": { help: "Like --confine, and also block the network" },
  "allow-write": { value: "PATH", repeats: true, help: "Another path outside its folder that the command may write" },
} as const satisfies Flags;

export function confineOptions(flags: FlagValues<typeof CONFINE_FLAGS>): ConfineOptions {
  return { confine: flags.confine, noNetwork: flags["no-network"], allowWrite: flags["allow-write"] };
}
