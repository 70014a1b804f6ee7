import type { ConfineOptions, SandboxOptions } from "@counterfoil/exec";
import type { Flags, FlagValues } from "../frame/command.js";

export const CONFINE_FLAGS = {
  confine: { help: "Let the command write only to its own folder and a private temporary one (needs bubblewrap)" },
  "no-network": { help: "Like --confine, and also block the network" },
  "allow-write": { value: "PATH", repeats: true, help: "Another path outside its folder that the command may write" },
} as const satisfies Flags;

export function confineOptions(flags: FlagValues<typeof CONFINE_FLAGS>): ConfineOptions {
  return { confine: flags.confine, noNetwork: flags["no-network"], allowWrite: flags["allow-write"] };
}

/** For the commands that run a project's tests, which always get a sandbox. */
export const SANDBOX_FLAGS = {
  "allow-write": { value: "PATH", repeats: true, help: "A path where the tests' writes are real, and not thrown away" },
  "allow-services": { help: "Let mutants reach the network and your Unix sockets, for tests that need a service" },
  "no-network": { help: "Leave the tests no network but a loopback of their own" },
  confine: { help: "Run no test on a machine that has no sandbox" },
  unconfined: { help: "Try mutants even on a machine that has no sandbox" },
} as const satisfies Flags;

export function sandboxOptions(flags: FlagValues<typeof SANDBOX_FLAGS>): SandboxOptions {
  return { ...confineOptions(flags), allowServices: flags["allow-services"], unconfined: flags.unconfined };
}
