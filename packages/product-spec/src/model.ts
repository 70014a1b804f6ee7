import type { Finding } from "@counterfoil/core";

export interface Criterion {
  id: string;
  text: string;
  line: number;
}

export interface ProductSpecSection {
  /** Such as `acceptance_criteria`, or `custom-` and a name. */
  id: string;
  label: string;
  line: number;
  content: string;
}

export interface ProductSpec {
  title: string;
  author: string;
  revision: number | undefined;
  sections: ProductSpecSection[];
  /** The prose criteria that have ids or, where there are none, the fenced ones. */
  criteria: Criterion[];
  /** Everything that an Agent Run may cite: criteria of both forms, evals and metrics. */
  itemIds: string[];
}

export interface ProductSpecReading {
  /** Whether it is a ProductSpec in one dialect or the other. */
  valid: boolean;
  /** Whether it is valid, has a revision, and gives every criterion an id, so that evidence can be tied to it. */
  executable: boolean;
  /** As much as could be read. */
  spec: ProductSpec;
  errors: Finding[];
  /** What else keeps it from being executable. */
  executionErrors: Finding[];
  warnings: Finding[];
}

/** Collects findings, each with its line. */
export class Faults {
  readonly errors: Finding[] = [];
  readonly warnings: Finding[] = [];

  error(code: string, line: number, message: string): void {
    this.errors.push({ code, severity: "error", message, line });
  }

  warn(code: string, line: number, message: string): void {
    this.warnings.push({ code, severity: "warning", message, line });
  }
}

export const CRITERION_ID = /^[A-Z][A-Z0-9]*(?:-[A-Z0-9]+){1,100}$/;
