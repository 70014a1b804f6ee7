import type { Finding } from "@counterfoil/core";

/** A finding of `checks_softened`. It is a warning unless it says otherwise. */
export type Softening = Pick<Finding, "path" | "line" | "message"> & Partial<Pick<Finding, "severity">>;
