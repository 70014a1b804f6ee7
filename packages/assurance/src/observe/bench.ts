// What every observation shares: the tree, the settings, and the frame of the receipt.
import { UsageError } from "@counterfoil/core/internal";
import type { Confinement, SandboxOptions } from "@counterfoil/exec";
import {
  type Config,
  loadSigningKey,
  type ObservationReceipt,
  observationStatus,
  prepareReceiptsFolder,
  readConfig,
  type WrittenReceipt,
  writeReceipt,
} from "@counterfoil/receipts/internal";
import { createRedactor, type Redactor } from "@counterfoil/redact";
import { treeDigest } from "@counterfoil/snapshot/internal";
import {
  DEFAULT_TIMEOUT_SECONDS,
  runLimitations,
  type Source,
  settleSandbox,
  type TestRun,
  withSource,
} from "@counterfoil/trial/internal";
import { folderWithin, isAgentRun, receiptsFolderOf } from "../evidence/record.js";
import { digestOfFiles, listTrackedIgnored } from "../evidence/tracked-ignored.js";
import { openProject, type Project } from "../project.js";
import { accountMasker } from "./private-files.js";

export interface BenchOptions extends SandboxOptions {
  /** The receipts folder. Default: `out` in `counterfoil.json`, else `receipts`. */
  out?: string | undefined;
  /** The file of a private key to sign the receipt with. It is read before any test runs. */
  sign?: string | undefined;
  /** Seconds for each run of tests. */
  timeout?: number | undefined;
  /** The most mutants to try on one criterion or obligation. Default: 40. */
  mutants?: number | undefined;
  /** Seconds for all the mutants together. Default: as `timeout`. */
  mutate?: number | undefined;
  /** Uses nothing that an earlier run kept. */
  fresh?: boolean | undefined;
  signal?: AbortSignal;
  /** Called as a long step starts, with a few words on it. */
  onStep?(step: string): void;
  /** `secondsLeft` is what remains of the time for mutants. */
  onProgress?(done: number, total: number, secondsLeft?: number): void;
}

export interface Bench {
  source: Source;
  tree: string;
  project: Project;
  config: Config;
  timeout: number;
  mostMutants: number;
  mutateSeconds: number;
  fresh: boolean;
  redactor: Redactor;
  confine: Confinement | undefined;
  /** Tree digests leave the receipts folder out, so this throws if it holds one of these paths. */
  requireOutsideReceipts(paths: readonly string[]): void;
}

type Framed = "schema_version" | "status" | "started_at" | "ended_at" | "tree" | "receipts_folder" | "settings";

/** The part of a receipt that depends on what was observed, and the runs that it rests on. */
export type Account = Omit<ObservationReceipt, Framed | "sha256"> & { runs: TestRun[] };

const MOST_MUTANTS = 40;

const TREE_CHANGED: ObservationFinding = {
  code: "tree_changed",
  severity: "error",
  message: "the source changed while it was being observed, so this receipt is stale; run it again",
};

/** Lends `work` a disposable copy of the root. `write` turns its account into a receipt. */
export async function withBench<T>(
  root: string,
  options: BenchOptions & { tests?: readonly string[] | undefined },
  work: (bench: Bench) => Promise<T>,
): Promise<{ result: T; write(account: Account): Promise<WrittenReceipt<ObservationReceipt>> }> {
  const config = readConfig(root);
  const out = options.out ?? receiptsFolderOf(root);
  const folder = folderWithin(root, out);
  const requireOutsideReceipts = (paths: readonly string[]) => {
    if (folder === "" || (folder !== null && paths.some((path) => isAtOrUnder(path, folder))))
      throw new UsageError("invalid_out", `${out} holds a spec or its tests; give receipts a folder of their own`);
  };
  requireOutsideReceipts([]);
  const timeout = options.timeout ?? config.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const redactor = createRedactor({ patterns: config.redact });
  const sign = options.sign === undefined ? undefined : loadSigningKey(options.sign);
  prepareReceiptsFolder(out, { create: false });
  const confine = settleSandbox(options, config, root, options.sign);
  const { mutants: mostMutants = MOST_MUTANTS, mutate: mutateSeconds = timeout, fresh = false } = options;
  const settings = { config, timeout, mostMutants, mutateSeconds, fresh, redactor, confine };

  const started_at = new Date().toISOString();
  const digests = await digestsOf(root, out, folder);
  const { result, mask, gaps } = await withSource({ dir: root, signal: options.signal }, async (source) => {
    const tree = await source.workingTree();
    const project = await openProject(source, tree, options.tests ?? config.tests);
    const bench = { source, tree, project, ...settings, requireOutsideReceipts };
    return { mask: await accountMasker(source, project), result: await work(bench), gaps: source.gaps };
  });

  async function write(whole: Account) {
    const { runs, ...account } = mask(whole);
    const findings = [...account.findings];
    for (const { path } of gaps.filter(({ reason }) => reason === "unreadable")) {
      const message = `${path} could not be read, so the tests did not run on the source as it is; make it readable`;
      findings.push({ code: "path_unreadable", severity: "error", message });
    }
    if ((await treeDigest(root, { receiptsFolder: out })) !== digests.digest) findings.push(TREE_CHANGED);
    const body: Omit<ObservationReceipt, "sha256"> = {
      schema_version: "counterfoil.observation.v1",
      status: observationStatus({ observations: account.observations, findings }),
      started_at,
      ended_at: new Date().toISOString(),
      tree: digests,
      receipts_folder: folder,
      settings: { timeout },
      ...account,
      findings,
      limitations: [...account.limitations, ...runLimitations(runs, confine)],
    };
    return writeReceipt(body, { out, sign, quotes: root });
  }
  return { result, write };
}

async function digestsOf(root: string, out: string, folder: string | null): Promise<ObservationReceipt["tree"]> {
  const digest = await treeDigest(root, { receiptsFolder: out });
  const without_agent_runs = await treeDigest(root, { receiptsFolder: out, omit: isAgentRun });
  const paths = listTrackedIgnored(root).filter((path) => !isAgentRun(path) && !(folder && isAtOrUnder(path, folder)));
  const tracked_ignored = { paths, digest: digestOfFiles(root, paths) };
  return { digest, without_agent_runs, ...(paths.length > 0 && { tracked_ignored }) };
}
export type ObservationFinding = ObservationReceipt["findings"][number];
export const isAtOrUnder = (path: string, ref: string) => path === ref || path.startsWith(`${ref}/`);
