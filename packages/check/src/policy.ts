export interface PolicyOptions {
  /** Makes errors of the warnings that would give REVIEW. */
  strict?: boolean;
  /** Findings to accept, each as `CODE` or `CODE:PATTERN`. It adds to the list in `counterfoil.json`. */
  accept?: readonly string[];
  /** Uses no cached results. */
  fresh?: boolean;
  /** Seconds for planting mutants. 0 plants none. `strict` implies a budget that suits the suite. */
  mutate?: number;
  /** No mutant is tried after this time, in milliseconds since 1970. */
  endsAt?: number;
}

export interface Acceptance {
  /** As it was written. */
  text: string;
  code: string;
  pattern?: string;
  /** It comes from `counterfoil.json`, so there is no warning if this change does not need it. */
  fromConfig: boolean;
}

/** How findings are weighed. */
export interface Policy {
  strict: boolean;
  accept: Acceptance[];
  fresh: boolean;
  mutate?: number;
  endsAt?: number;
  /** The author of a pull request may accept its findings. */
  loneMaintainer?: boolean;
  /** The `allow-test` patterns that come from `counterfoil.json`. */
  configWaivers: readonly string[];
}
