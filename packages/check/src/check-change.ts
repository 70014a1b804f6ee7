import { applying, commandLine } from "@counterfoil/core/internal";
import { sandboxKind } from "@counterfoil/exec/internal";
import {
  type CheckReceipt,
  checkStatus,
  loadSigningKey,
  type WrittenReceipt,
  writeReceipt,
} from "@counterfoil/receipts/internal";
import { createRedactor } from "@counterfoil/redact";
import { createScope } from "@counterfoil/scope";
import { type Source, settleSandbox, withSource } from "@counterfoil/trial/internal";
import { storedAcceptances } from "./accepting/store.js";
import { both } from "./both.js";
import { emptyChange, listChanges, scopeFindings } from "./changes.js";
import { judgeChange } from "./judge-tests.js";
import { withCommit } from "./kept-trees.js";
import type { CheckOptions } from "./options.js";
import { planCheck } from "./plan.js";
import { openReceiptsFolder, type ReceiptsFolder } from "./receipts-folder.js";
import { unseenFindings } from "./unseen.js";
import { summarize } from "./wording.js";

/** Judges a change and writes its receipt. No other file of the user's is written. */
export async function checkChange(options: CheckOptions = {}): Promise<WrittenReceipt<CheckReceipt>> {
  const { dir = ".", signal } = options;
  const store = options.between?.store;
  const { body, ...destination } = await withSource({ dir, signal, store }, (source) => examine(source, options));
  return writeReceipt(body, { ...destination, quotes: dir });
}

async function examine(source: Source, options: CheckOptions) {
  const startedAt = new Date().toISOString();
  const { onProgress, onStep, onMutants, onFindings, between } = options;
  const top = between ? withCommit(source, between.head) : source.commit(options.head ?? "HEAD");
  const [tip, plan] = await both(top, planCheck(source, options));
  const { base, rulesTree, command, config, scope, settings, policy, staged, chosen } = plan;
  const sign = plan.sign === undefined ? undefined : loadSigningKey(plan.sign);
  const redactor = createRedactor({ patterns: config.redact });
  const folder = openReceiptsFolder(source.dir, options.out, config);
  const confine = command && settleSandbox(options, config, source.dir, plan.sign);
  if (command && Object.keys(chosen).length > 0)
    onStep?.(`comparing with ${base.revision}, by ${commandLine(redactor.argv(command))}`);

  const isOnDisk = options.head === undefined && !staged;
  const head = between
    ? { tree: between.head, ...(await folder.stateOf(source)) }
    : isOnDisk
      ? (await both(command && sandboxKind(), workingHead(source, base.tree, tip.tree, folder, config.rehash)))[1]
      : await storedHead(source, staged ? await source.indexTree() : tip.tree, folder);
  const changes = await listChanges(source, base.tree, head.tree);
  const unseen = await unseenFindings({
    source,
    base: base.tree,
    head: head.tree,
    rulesTree,
    scope,
    changes,
    isOnDisk,
  });
  const trees = { base: base.tree, head: head.tree, baseCommit: between ? undefined : base.commit };
  // An agent could have made an acceptance itself, so none counts in the check of its turn.
  const acceptances = between ? [] : storedAcceptances(source.dir);
  const listeners = { onProgress, onStep, onMutants, onFindings };
  const trial = { source, ...trees, settings, policy, acceptances, redactor, confine, ...listeners };
  const judged = await judgeChange({ ...trial, isCommitted: !isOnDisk }, command, [
    ...emptyChange(changes, base.revision),
    ...scopeFindings({ scope, changes }),
    ...unseen,
  ]);
  const evidence = {
    command: command ? redactor.argv(command) : null,
    started_at: startedAt,
    ended_at: new Date().toISOString(),
    base: { revision: base.revision, commit: base.commit },
    head: { revision: options.head ?? null, commit: tip.commit },
    scope,
    receipts_folder: folder.inside,
    tree: { after: head.digest },
    changes,
    ...judged,
    extensions: {
      ...judged.extensions,
      ...(Object.keys(chosen).length > 0 && { chosen }),
      ...(staged && { staged }),
      tracked_ignored: { after: head.trackedIgnored ?? [] },
    },
    limitations: [
      ...judged.limitations,
      ...applying([
        [
          !createScope(scope).promised,
          "no_scope",
          "Nothing was declared or denied, so the change could touch any path.",
        ],
        [
          isOnDisk,
          "ignored_files_unobserved",
          "Untracked files that a .gitignore excludes, and installed dependencies, are no part of the change.",
        ],
        [
          changes.some(({ path }) => path === "counterfoil.json"),
          "config_not_in_force",
          `This version of counterfoil.json was not used: settings are read from the base, ${base.revision}. It counts once it is there.`,
        ],
        [staged, "unstaged_unobserved", "Only what is staged was judged."],
      ]),
    ],
  };
  const verdict = { status: checkStatus(evidence), detail: summarize(evidence, changes) };
  return { body: { schema_version: "counterfoil.check.v1" as const, ...verdict, ...evidence }, out: folder.out, sign };
}

async function storedHead(source: Source, tree: string, folder: ReceiptsFolder) {
  return { tree, ...(await folder.stateOf(source, tree)) };
}

async function workingHead(source: Source, base: string, tip: string, folder: ReceiptsFolder, rehash?: boolean) {
  const [working, state] = await both(source.workingTree({ rehash }), folder.stateOf(source));
  // Our own receipts count as part of the change only once they are committed, so take them from the last commit.
  const ours = new Set((await source.changes(base, working)).map(({ path }) => path).filter(folder.holds));
  return { tree: await source.graft(working, tip, (path) => ours.has(path)), ...state };
}
