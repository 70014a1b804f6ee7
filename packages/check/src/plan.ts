// What a check is to compare, and by which rules. The change cannot alter them: all are read from the branch
// that it is to land on, as that branch is now.
import { resolve } from "node:path";
import { UsageError } from "@counterfoil/core/internal";
import { type CheckReceipt, type Config, parseConfig } from "@counterfoil/receipts/internal";
import { detectTestCommand } from "@counterfoil/runners";
import { createScope } from "@counterfoil/scope";
import type { Source } from "@counterfoil/trial";
import { both } from "./both.js";
import { branchBase, type ChosenBase, pullRequestBase } from "./find-base.js";
import { withCommit } from "./kept-trees.js";
import type { CheckOptions } from "./options.js";
import { settleTrial } from "./settings.js";
import { settlePolicy } from "./settle-policy.js";

export async function planCheck(source: Source, options: CheckOptions) {
  if (options.staged && options.head !== undefined)
    throw new UsageError("usage", "--staged and --head each name the change; give one");
  if (options.scopeOnly && options.command?.length)
    throw new UsageError("usage", "--scope-only runs no tests, and a test command follows --; give one");
  const { chosen, base, rulesTree, config } = await findBase(source, options);
  const settings = settleTrial(options, config);
  const { command, because } = await findCommand(source, base.tree, options, config);
  if (!command && (options.requireFix || options.frozenTests)) {
    throw new UsageError(
      "usage",
      "requiring a fix or freezing the tests needs a test command, and this check runs none; give it after --",
    );
  }
  const inProject = (path: string) => resolve(source.dir, path);
  return {
    base: { ...base, revision: chosen.revision },
    rulesTree,
    config,
    command,
    settings,
    scope: settleScope(options, config),
    policy: settlePolicy(options, config),
    staged: options.head === undefined && (options.staged ?? config.staged ?? false),
    sign: options.sign ?? (config.sign && inProject(config.sign)),
    chosen: { ...(chosen.because && { base: chosen.because }), ...(because && { command: because }) },
  };
}

async function findBase(source: Source, options: CheckOptions) {
  if (options.between) {
    const { base, config } = options.between;
    const chosen: ChosenBase = { revision: options.base ?? base };
    return { chosen, base: await withCommit(source, base), rulesTree: base, config };
  }
  const open = async (chosen: ChosenBase) => {
    const [base, tip] = await both(source.mergeBase(chosen.revision, options.head), source.commit(chosen.revision));
    const bytes = await source.read(tip.tree, "counterfoil.json");
    const config: Config = bytes ? parseConfig(bytes, `${chosen.revision}:counterfoil.json`) : {};
    return { chosen, base, rulesTree: tip.tree, config };
  };
  const named = options.base === undefined ? await pullRequestBase(source) : { revision: options.base };
  if (named) return open(named);
  const usual = await open(await branchBase(source));
  return usual.config.base === undefined ? usual : open(await branchBase(source, usual.config.base));
}

async function findCommand(
  source: Source,
  tree: string,
  options: CheckOptions,
  config: Config,
): Promise<{ command?: readonly string[]; because?: string }> {
  if (options.command?.length) return { command: options.command };
  if (options.scopeOnly ?? config["scope-only"]) return {};
  if (config.test) return { command: config.test, because: "counterfoil.json names it" };
  if (!(options.detect ?? config.detect ?? true)) return {};
  const detected = await detectTestCommand(await source.files(tree));
  if (detected) return detected;
  const example = "counterfoil check -- YOUR TEST COMMAND";
  throw new UsageError(
    "usage",
    `cannot tell how this project runs its tests, from the files on the base. Type ${example}, or put a counterfoil.json that has "test": ["YOUR", "COMMAND"] on the base. To run no tests, pass --scope-only`,
  );
}

function settleScope(options: CheckOptions, config: Config): CheckReceipt["scope"] {
  const patterns = (list: readonly string[]) => [...new Set(list)].filter((pattern) => pattern.trim() !== "");
  const declare = options.declare ?? config.declare;
  const scope = {
    declare: declare ? patterns(declare) : null,
    deny: patterns([...(config.deny ?? []), ...(options.deny ?? [])]),
  };
  createScope(scope);
  return scope;
}
