import { UsageError } from "@counterfoil/core";
import { prepareConfinement } from "@counterfoil/exec";
import {
  type CheckReceipt,
  type Config,
  checkStatus,
  loadSigningKey,
  parseConfig,
  type WrittenReceipt,
  writeReceipt,
} from "@counterfoil/receipts";
import { createRedactor } from "@counterfoil/redact";
import { createScope } from "@counterfoil/scope";
import { type Source, withSource } from "@counterfoil/trial";
import { both } from "./both.js";
import { listChanges, scopeFindings } from "./changes.js";
import { judgeTests, type Trial, untested } from "./judge-tests.js";
import { openReceiptsFolder, type ReceiptsFolder } from "./receipts-folder.js";
import { settleTrial, type TrialOptions } from "./settings.js";
import { unseenFindings } from "./unseen.js";
import { summarize } from "./wording.js";

export interface CheckOptions extends TrialOptions, Pick<Trial, "onProgress"> {
  /** The revision that the change is to land on. The comparison starts where the two parted. */
  base: string;
  /** Default: the working tree. */
  head?: string;
  /** The project's folder, where patterns start and the command runs. Default: the current one. */
  dir?: string;
  /** The test command. Without one, only the scope is checked. */
  command?: readonly string[];
  /** Replaces the list in the base's `counterfoil.json`. An empty list allows nothing. */
  declare?: readonly string[];
  /** Adds to that file's list. */
  deny?: readonly string[];
  /** The receipts folder. Default: `receipts` in the current directory. */
  out?: string;
  /** The path of a private key with which to sign the receipt. It is read before any test runs. */
  sign?: string;
  signal?: AbortSignal;
}

const NO_SCOPE = { code: "no_scope", message: "Nothing was declared or denied, so the change could touch any path." };
const IGNORED_UNSEEN = {
  code: "ignored_files_unobserved",
  message: "Untracked files that a .gitignore excludes, and installed dependencies, are no part of the change.",
};

/** Judges a change and writes its receipt. Nothing else of the user's is written. */
export async function checkChange(options: CheckOptions): Promise<WrittenReceipt<CheckReceipt>> {
  const { dir = ".", signal } = options;
  const sign = options.sign === undefined ? undefined : loadSigningKey(options.sign);
  const { body, out } = await withSource({ dir, signal }, (source) => examine(source, options));
  return writeReceipt(body, { out, sign });
}

async function examine(source: Source, options: CheckOptions) {
  const startedAt = new Date().toISOString();
  const command = options.command?.length ? options.command : undefined;
  const revision = options.head ?? "HEAD";
  const [tip, base] = await both(source.commit(revision), source.mergeBase(options.base, options.head));
  // The change cannot alter the rules that judge it.
  const config = await configOf(source, base.tree, options.base);
  const scope = settleScope(options, config);
  const settings = settleTrial(options, config);
  if (!command && (settings.require_fix || settings.frozen_tests)) {
    throw new UsageError("usage", "requiring a fix or freezing the tests needs a test command; give it after --");
  }
  const redactor = createRedactor({ patterns: config.redact });
  const folder = openReceiptsFolder(source.dir, options.out, config);
  const confine = prepareConfinement(options, { receipts: folder.out, key: options.sign });

  const head =
    options.head === undefined
      ? (await both(command && source.prepare(base.tree), workingHead(source, base.tree, tip.tree, folder)))[1]
      : { tree: tip.tree, ...(await folder.stateOf(source, tip.tree)) };
  const changes = await listChanges(source, base.tree, head.tree);
  const isOnDisk = options.head === undefined;
  const unseen = await unseenFindings({ source, base: base.tree, head: head.tree, scope, changes, isOnDisk });
  const trial = { source, base: base.tree, head: head.tree, settings, redactor, onProgress: options.onProgress };
  const judged = command ? await judgeTests({ ...trial, command, confine }) : untested(settings, redactor);
  const evidence = {
    command: command ? redactor.argv(command) : null,
    started_at: startedAt,
    ended_at: new Date().toISOString(),
    base: { revision: options.base, commit: base.commit },
    head: { revision: options.head ?? null, commit: tip.commit },
    scope,
    receipts_folder: folder.inside,
    tree: { after: head.digest },
    changes,
    ...judged,
    findings: [...scopeFindings({ scope, changes }), ...unseen, ...judged.findings],
    extensions: { tracked_ignored: { after: head.trackedIgnored ?? [] } },
    limitations: [
      ...judged.limitations,
      ...(createScope(scope).promised ? [] : [NO_SCOPE]),
      ...(options.head === undefined ? [IGNORED_UNSEEN] : []),
    ],
  };
  const verdict = { status: checkStatus(evidence), detail: summarize(evidence, changes) };
  return { body: { schema_version: "counterfoil.check.v1" as const, ...verdict, ...evidence }, out: folder.out };
}

async function configOf(source: Source, tree: string, revision: string): Promise<Config> {
  const bytes = await source.read(tree, "counterfoil.json");
  return bytes ? parseConfig(bytes, `${revision}:counterfoil.json`) : {};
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

async function workingHead(source: Source, base: string, tip: string, folder: ReceiptsFolder) {
  const [working, state] = await both(source.workingTree(), folder.stateOf(source));
  // The receipts of earlier checks are not the change's doing, until it commits them. Nor are those that a merge brings.
  const ours = new Set((await source.changes(base, working)).map(({ path }) => path).filter(folder.holds));
  return { tree: await source.graft(working, tip, (path) => ours.has(path)), ...state };
}
