// Keeps our hooks in place behind the programs that start a runner in a way of their own.
import { basename, isAbsolute } from "node:path";
import { onSpawn } from "./spawning.js";

/** `program` is the script that this Node runs. */
export function followLaunchers(program: string, shims: string): void {
  if (basename(program) === "turbo") keepTurboGoing(process.argv);
  if (/^pnpm(\.[cm]?js)?$/.test(basename(program))) keepPnpmGoing(process.argv);
  const isPackageManager = /\/(npm|npx|yarn|pnpm|corepack)/.test(program);
  onSpawn((child) => {
    const { envPairs, file, args } = child;
    // Each puts a `node`, or the project's own programs, first on PATH, which would hide our shims.
    const at = isPackageManager ? envPairs.findIndex((pair) => pair.startsWith("PATH=")) : -1;
    const folders = envPairs[at]?.slice("PATH=".length).split(":") ?? [];
    if (folders.includes(shims))
      envPairs[at] = `PATH=${[shims, ...folders.filter((each) => each !== shims)].join(":")}`;
    // tsx starts Node by its path.
    const mayReport = envPairs.some((pair) => pair.startsWith("COUNTERFOIL_REPORTS="));
    if (mayReport && isAbsolute(file) && basename(file) === "node" && args.includes("--test")) {
      Object.assign(child, { file: "/bin/sh", args: ["sh", `${shims}/node`, ...args.slice(1)] });
      envPairs.push(`COUNTERFOIL_PROGRAM=${file}`);
    }
  });
}

/** At the first failure Turborepo would end every other package's tests. Its strict mode drops our variables. */
function keepTurboGoing(argv: string[]): void {
  const own = argv.slice(2, argv.includes("--") ? argv.indexOf("--") : undefined);
  const runsTasks = own[0] === "run" || /test/.test(own[0] ?? "");
  if (!runsTasks) return;
  const kept = own.filter((word, at) => !/^--(env-mode|continue)\b/.test(word) && own[at - 1] !== "--env-mode");
  argv.splice(2, own.length, ...kept, "--continue");
}

/**
 * In a workspace pnpm stops at the first package that fails, and so hides the tests of the others.
 * For a single script the same setting would swallow its exit code, so it is given to no other call.
 */
function keepPnpmGoing(argv: string[]): void {
  const given = argv.slice(2);
  const isFilter = (word = "") => /^(--filter|-F)$/.test(word);
  // What follows a script's name is the script's own.
  const script = given.findIndex((word, at) => !/^(-|run$)/.test(word) && !isFilter(given[at - 1]));
  const flags = given.slice(0, script < 0 ? undefined : script);
  if (flags.some((word) => /^(-r|--recursive|-F|--filter(=.*)?)$/.test(word))) argv.splice(2, 0, "--config.bail=false");
}
