// What is wrong with the specs and their links, whatever the tests do.
import { type Finding, groupBy } from "@counterfoil/core/internal";
import { type FollowedLink, isPending, LINKS_FILE } from "@counterfoil/criteria/internal";
import type { Redactor } from "@counterfoil/redact";
import { abridged, headline } from "../wording.js";
import type { ProvedCriterion } from "./model.js";
import type { Survey } from "./specs.js";

export function linkFindings(
  { specs, links, followed, unreadable, isNamed }: Survey,
  criteria: ProvedCriterion[],
  redactor: Redactor,
  requireAll = false,
): Finding[] {
  const paths = new Set(specs.map(({ path }) => path));
  // What is only proposed need not have tests yet, unless the user asks about that very file.
  const severityOf = (pending = false) => (requireAll && (isNamed || !pending) ? "error" : "warning");
  const citations = links.findings
    .filter((finding) => finding.specs.length === 0 || finding.specs.some((path) => paths.has(path)))
    .map(({ specs: _, ...finding }) => finding);
  const broken = followed
    .filter(
      ({ link, target }) => link.status === "confirmed" && (!isNamed || paths.has(target?.spec.path ?? link.spec)),
    )
    .flatMap(brokenLink);
  const skipped = specs.flatMap(({ path, skipped, isPrivate }) =>
    skipped.map(({ line, text }): Finding => {
      const message = `${isPrivate ? "this" : `"${headline(text)}"`} looks like a criterion, but is not read as one`;
      return { code: "criterion_not_read", severity: severityOf(isPending(path)), path, line, message };
    }),
  );
  const lacking = criteria.filter(
    ({ tests, ticked, pending }) => tests.length === 0 && (ticked || severityOf(pending) === "error"),
  );
  const untested = [...groupBy(lacking, ({ spec }) => spec)].map(([path, own]): Finding => {
    const severity = severityOf(own[0]?.pending);
    const ids = abridged(own.map(({ id }) => id));
    const message = `no test is linked to ${ids}${severity === "error" ? "" : ", though a box is ticked"}`;
    return { code: "criterion_untested", severity, path, line: own[0]?.line, message };
  });
  const unread = unreadable.map((finding): Finding => ({ ...finding, severity: severityOf() }));
  return [...unread, ...skipped, ...broken, ...citations, ...untested].map((finding) => ({
    ...finding,
    message: redactor.text(finding.message),
  }));
}

function brokenLink({ link, target, tests, isReworded }: FollowedLink): Finding[] {
  const cause = !target
    ? `that criterion is gone from ${link.spec}; delete the link`
    : tests.length === 0
      ? "that test is gone; counterfoil spec link proposes others"
      : isReworded && "the criterion was reworded; confirm it again with counterfoil spec link";
  if (!cause) return [];
  const place = target ? { path: target.spec.path, line: target.criterion.line } : { path: LINKS_FILE };
  const message = `${link.criterion} was linked to ${link.test}, but ${cause}`;
  return [{ code: "link_broken", severity: "warning", ...place, message }];
}
