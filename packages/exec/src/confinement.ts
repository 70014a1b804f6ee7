import type { Limitation } from "@counterfoil/core/internal";

/** How tests are kept from harm. They always are, so `confine` only refuses a machine where that cannot be done. */

export interface SandboxOptions extends ConfineOptions {
  /** Lets mutants reach the network and the user's Unix sockets, as the tests do. */
  allowServices?: boolean;
  /** Tries mutants even where nothing can refuse their writes. */
  unconfined?: boolean;
}
/** What a confined command may reach. Paths are real and absolute. */

export interface Confinement extends Pick<SandboxOptions, "confine" | "allowServices" | "unconfined"> {
  writable: string[];
  /** Stays read-only even inside a writable folder. */
  readOnly: string[];
  /** Cannot be read either. */
  hidden: string[];
  network: boolean;
  /** For the receipt: what this does not stop. */
  limitations: Limitation[];
}
export interface ConfineOptions {
  /** Lets the command write only to its own folder, a private temporary one, and `allowWrite`. Needs bubblewrap. */
  confine?: boolean;
  /** Confines it, and cuts the network too. */
  noNetwork?: boolean;
  allowWrite?: readonly string[];
}
