import type { Validation } from "@counterfoil/receipts";

export interface TextKind {
  /** The folder of its fixtures in `conformance/`. */
  name: string;
  claims(path: string): boolean;
  /** Reaches its package with `import()`. */
  validate(path: string): Promise<Validation>;
}
