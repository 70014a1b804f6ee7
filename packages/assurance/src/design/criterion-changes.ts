import { Git } from "@counterfoil/exec";
import { type Criterion, readProductSpec } from "@counterfoil/product-spec/internal";
import type { Obligation } from "../document/model.js";
import { attempt, isFailure } from "../failure.js";
import { differsOnlyInLineEndings, digestOf } from "../files.js";
import type { OpenSpec } from "../open.js";
import { obligationsByCriterion } from "../reports/obligations.js";

const COMMITS_SEARCHED = 50;

export interface CriterionChanges {
  added: { id: string; text: string }[];
  removed: { id: string; text: string }[];
  reworded: { id: string; before: string; after: string }[];
  unchanged: string[];
}

const unwrapped = (text: string) => text.trim().split(/\s+/).join(" ");

/** Compares today's criteria with the pinned ones: as git has them, or else as the obligations quote them. */
export function compareCriteria(spec: OpenSpec, criteria: Criterion[], isPinnedText: boolean): CriterionChanges {
  const cited = obligationsByCriterion(spec.document);
  const pinned = new Map((isPinnedText ? criteria : committedCriteria(spec)).map(({ id, text }) => [id, text]));
  const earlierText = (id: string, now = "") => pinned.get(id) ?? quotedText(cited.get(id) ?? [], now);

  const changes: CriterionChanges = { added: [], removed: [], reworded: [], unchanged: [] };
  for (const { id, text } of criteria) {
    const before = earlierText(id, text);
    if (!cited.has(id)) changes.added.push({ id, text });
    else if (unwrapped(before) === unwrapped(text)) changes.unchanged.push(id);
    else changes.reworded.push({ id, before, after: text });
  }
  const current = new Set(criteria.map(({ id }) => id));
  changes.removed = [...cited.keys()].filter((id) => !current.has(id)).map((id) => ({ id, text: earlierText(id) }));
  return changes;
}

/** An obligation for several criteria quotes them together, so there it is enough that today's text stands in it. */
function quotedText(obligations: Obligation[], now: string): string {
  const own = obligations.filter(({ criterion_refs }) => criterion_refs.length === 1);
  const quotes = (own.length > 0 ? own : obligations).map(({ source_claim_snapshot }) => source_claim_snapshot);
  const holdsText = (quote: string) => (own.length > 0 ? quote === unwrapped(now) : quote.includes(unwrapped(now)));
  return now !== "" && quotes.map(unwrapped).some(holdsText) ? now : (quotes[0] ?? "");
}

/** The criteria of the pinned ProductSpec, if a recent commit holds it. */
function committedCriteria({ root, document }: OpenSpec): Criterion[] {
  const { path, document_digest: digest } = document.subject.product_spec;
  const log = attempt(() =>
    new Git(root).askSync(["rev-list", `-${COMMITS_SEARCHED}`, "HEAD", "--", `:(literal)${path}`]),
  );
  for (const commit of isFailure(log) ? [] : (log?.toString().match(/\w+/g) ?? [])) {
    const bytes = new Git(root).askSync(["cat-file", "blob", `${commit}:./${path}`]);
    const isPinned = bytes && (digestOf(bytes) === digest || differsOnlyInLineEndings(bytes, digest));
    if (isPinned) return readProductSpec(bytes).spec.criteria;
  }
  return [];
}
