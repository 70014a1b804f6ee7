import type { Claims, View } from "../model.js";

export { commandLine } from "@counterfoil/core/internal";

/** How receipts of one kind are shown. */
export interface KindView<T = unknown> {
  /** The name of its schema, such as `run.v1`. */
  kind: string;
  /** Equal for the receipts that are attempts at one task. `folder` holds the receipt. */
  task(receipt: T, folder: string): string;
  /** `earlier` is the attempt before this one, if the report holds one of the same kind. */
  view(receipt: T, earlier: T | undefined, claims: readonly Claims[]): View;
}

export function defineView<T>(view: KindView<T>): KindView {
  return view;
}

/** Drops the facts that have no value. */
export function factsOf(facts: Record<string, string | null | undefined>): [string, string][] {
  return Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : []));
}

export function declaredText(declared: readonly string[] | null): string | undefined {
  return declared?.length === 0 ? "nothing may change" : declared?.join(", ");
}
