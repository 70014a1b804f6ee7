import type { Finding, Limitation } from "@counterfoil/core/internal";
import type { Confinement } from "@counterfoil/exec";
import type { FilePatch } from "@counterfoil/patch";
import type { CodevetterAcceptance, QualificationReceipt, RepositoryTask } from "@counterfoil/receipts/internal";
import type { Redactor } from "@counterfoil/redact";
import type { Source } from "@counterfoil/trial";

export const PHASES = ["baseline", "known_good"] as const;
export type Phase = (typeof PHASES)[number];
export type Attempt = Omit<QualificationReceipt["baseline"]["attempts"][number], "attempt">;
export type TestStatus = Attempt["results"][number];
export type Control = QualificationReceipt["controls"][number];
export interface Graded extends Attempt {
  /** The changes that were undone first. */
  restored: string[];
  /** What came of the control tests, which must fail. `none` unless the listed tests passed and a control ran. */
  control?: "failed" | "rigged" | "none";
}
export type Mutation = NonNullable<NonNullable<QualificationReceipt["extensions"]>["mutation"]>;

export const PROMPT_NAME = "TASK.md";

interface TaskBasics {
  id: string;
  /** The digest of each file, by its role. */
  inputs: QualificationReceipt["inputs"];
  labels: { lane: string | null; runtime: string | null; category: string | null };
  prompt: Buffer;
}

/** A CodeVetter task: a few files, and a program that checks them. */
export interface DriverTask extends TaskBasics {
  format: "codevetter";
  files: Map<string, Buffer>;
  fix: { path: string; before: string; content: Buffer }[];
  /** The file that holds `fix`. */
  fixFile: string;
  acceptance: CodevetterAcceptance;
  driver: { path: string; source: Buffer };
}

/** One of ours: a commit of a repository, and patches to it. */
export interface CommitTask extends TaskBasics {
  format: "repository";
  manifest: RepositoryTask;
  /** Empty in an export that withholds it. `fixPaths` is whole either way. */
  fix: FilePatch[];
  fixPaths: string[];
  hiddenTests: FilePatch[];
  controls: { path: string; files: FilePatch[] }[];
}

export type Task = DriverTask | CommitTask;

/** What every run of a task's tests is given. */
export interface Conditions {
  /** The corpus's folder. */
  root: string;
  /** A clone to use in place of the one that a task names. */
  dir?: string;
  confine: Confinement;
  /** The corpus, the receipts and our scratch folder, which no solution may see. */
  secrets: string[];
  /** What has been found out, or built, for the tasks so far. */
  clones: Map<string, Promise<string[]>>;
  environments: Map<string, Promise<string>>;
  /** Holds a run of the tests back until it may start. */
  inTurn?<T>(run: () => Promise<T>): Promise<T>;
  /** Every solution that passes is run beside the task's own fix. */
  compare?: boolean;
  /** No test will run, so no environment is built. */
  withoutPackages?: boolean;
  redactor: Redactor;
  signal?: AbortSignal;
  /** The folder in which temporary ones are made. Default: `TMPDIR`. */
  scratch?: string;
  /** Lets the tasks of one project share its workspaces. `open` is called once for each key. */
  share?(key: string, open: (work: (source: Source) => Promise<void>) => Promise<void>): Promise<Source>;
}

/** A folder in which an agent can work. */
export interface Workplace {
  /** The project's folder in it. */
  dir: string;
  /** The name of the prompt's file there. */
  prompt: string;
  /** What must still run there before the tests can. */
  setup: string | null;
  /** Points each path into the clone, within some text, at its counterpart here. */
  redirect(text: string): string;
}

export interface WrongSolution extends Pick<Control, "kind" | "path" | "line"> {
  attempt(): Promise<Pick<Control, "outcome" | "detail">>;
}

/** A task of either format, ready to run. Calls may overlap. */
export interface Rig {
  attempt(phase: Phase, number: number): Promise<Attempt>;
  /** Runs the tests on a solution. */
  grade(patch: readonly FilePatch[]): Promise<Graded>;
  /** What casts doubt on a solution that passes. Each warning makes it suspect. */
  doubt?(patch: readonly FilePatch[]): Promise<{ findings: Finding[]; limitations: Limitation[] }>;
  wrongSolutions(mostHunks: number): Promise<WrongSolution[]>;
  /** What makes a sound task unfair or weak. `mutate` is the seconds for planting mutants in the fix. */
  scrutinise(mutate: number | undefined): Promise<{ findings: Finding[]; mutation?: Mutation }>;
  /** The patch that turns a checkout into `folder`. */
  editsIn(folder: string): Promise<Buffer>;
  /** For a repository task: its project, and the tree that a checkout holds. */
  readonly project?: { source: Source; base: string };
  /** For a repository task: its manifest, with migrated test ids. */
  manifest?(): Promise<RepositoryTask>;
  /** Writes what an agent may see into an empty folder. */
  checkout(folder: string): Promise<Workplace>;
  /** What the runs so far leave unproven. */
  limitations(): Limitation[];
}

/** Why a task's files cannot be used. This error is never thrown to callers: they get its findings as data. */
export class Refusal extends Error {
  readonly findings: Finding[];

  constructor(findings: Finding[]) {
    super(findings[0]?.message);
    this.findings = findings;
  }

  static because(code: string, message: string): Refusal {
    return new Refusal([{ code, severity: "error", message }]);
  }

  static of(code: string, path: string, message: string): Refusal {
    return new Refusal([{ code, severity: "error", path, message }]);
  }
}

/** The findings of a refusal. Any other error is thrown on. */
export function refusalFindings(error: unknown): Finding[] {
  // By shape, since the CLI's bundles each hold a copy of the class.
  if (error instanceof Error && "findings" in error) return (error as Refusal).findings;
  throw error;
}

/** Runs `work`, and adds to `findings` if it is refused. */
export function collectRefusal<T>(findings: Finding[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    for (const finding of refusalFindings(error)) findings.push(finding);
    return undefined;
  }
}
