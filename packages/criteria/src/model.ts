import type { Block } from "./markdown.js";

export interface Criterion {
  /** The format's own, such as `FR-001`, `2.3` or a scenario's name. It need not be unique. */
  id: string;
  text: string;
  /** From 1. */
  line: number;
  /** The words by which a test may cite it, such as a scenario's name. */
  name?: string;
  /** Other ids that it goes by, such as a Gherkin tag. */
  tags?: string[];
  /** The requirement, rule or feature that holds it, which tells namesakes apart. */
  group?: string;
  /** Whether its box is ticked, if it has one. That is only a claim. */
  ticked?: boolean;
}

/** Something that looks like a criterion, and that was not read as one. */
export type Skipped = Pick<Criterion, "text" | "line">;

/** One file of criteria. */
export interface Spec {
  path: string;
  /** Such as `kiro`. */
  format: string;
  criteria: Criterion[];
  skipped: Skipped[];
  /** For a proposed change: the requirements that it removes from what has shipped. */
  removes: string[];
}

export interface Target {
  spec: Spec;
  criterion: Criterion;
}

export interface Document {
  path: string;
  text: string;
  /** The text as Markdown, parsed at the first call. */
  blocks(): Block[];
  /** The file lies where this format keeps its files, so a reader may go by structure alone. */
  isAtHome: boolean;
}

/** All that we know of one format. Each lives in a folder of its own, and is listed in `formats/index.ts`. */
export interface Format {
  name: string;
  /** The paths where the format keeps its criteria. */
  home?: RegExp;
  /** Files of the format that hold no current criteria, such as task lists and archives. */
  aside?: RegExp;
  /** None if the document is not of this format. */
  read(document: Document): Criterion[] | Promise<Criterion[]>;
  /** What `read` passed over. Default: the look-alikes that `skippedIn` finds in Markdown. */
  skipped?(document: Document, criteria: Criterion[]): Skipped[];
  removes?(document: Document): string[];
}
