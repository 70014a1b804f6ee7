// A mark names a finding by the lines behind it, and not by their numbers or by a commit. So an acceptance outlasts
// edits elsewhere, and lapses with an edit there.
import { decodeText, sha256Hex } from "@counterfoil/core/internal";
import type { FilePatch } from "@counterfoil/patch";
import { needsAttention } from "@counterfoil/receipts/internal";
import { signatureOf } from "@counterfoil/syntax";
import { isAcceptableById } from "../codes.js";
import type { ChangeEvidence } from "../evidence/evidence.js";
import { definitionsIn } from "../experiments/units.js";
import type { Found } from "../rules/rule.js";
import type { TestEdit } from "./test-edits.js";

const MARK_LENGTH = 32;

export async function marksOf(
  findings: readonly Found[],
  change: ChangeEvidence,
  editsOf: (test: string | undefined) => TestEdit[],
  patches: () => Promise<FilePatch[]>,
): Promise<Map<Found, string>> {
  const { source, base, head, definitions, text, changes, isTest } = change;
  const digests = new Map<string, string>();
  let versions: Map<string, string> | undefined;

  /** All that the change does to a file, with the lines around each edit. */
  async function editsIn(path: string): Promise<string> {
    const known = digests.get(path);
    if (known) return known;
    const { hunks = [] } = (await patches()).find((each) => each.path === path) ?? {};
    const lines = hunks.map(({ body }) => decodeText(body).replace(/[ \t\r]+$/gm, ""));
    if (hunks.length === 0) versions ??= await source.versions(head);
    const digest = sha256Hex(hunks.length > 0 ? lines.join("\0") : `${versions?.get(path)}`);
    digests.set(path, digest);
    return digest;
  }
  const editsInTests = () => Promise.all(changes.flatMap(({ path }) => (isTest(path) ? editsIn(path) : [])));

  async function behindTest({ code, subject, test = "", path, message }: Found): Promise<unknown> {
    const forms = subject ? await Promise.all([base, head].map((tree) => definitions.of(tree, subject))) : [];
    const bodies = forms.map((form) => form.map(({ definition }) => definition.fingerprint));
    // The message says whether its code went with it.
    if (code === "test_vanished") return [bodies, message];
    const edits = editsOf(test).map(({ whole }) => whole);
    const isExplained =
      edits.length > 0 || (bodies.flat().length > 0 && !/^(original_test_fails|test_bent)$/.test(code));
    if (isExplained) return [bodies, edits];
    return changes.some((each) => each.path === path) && subject?.group ? editsIn(path ?? "") : editsInTests();
  }

  async function behindPlace({ path, line = 0, message }: Found): Promise<unknown> {
    if (path === undefined) return [message, await editsInTests()];
    const { now } = text.files.find((file) => file.path === path) ?? {};
    const unit = now && definitionsIn(now.root).find((node) => node.line <= line && line <= node.endLine);
    return [path, unit ? signatureOf(unit) : await editsIn(path)];
  }

  const [marks, counts] = [new Map<Found, string>(), new Map<string, number>()];
  for (const finding of findings) {
    const { code, test } = finding;
    if (!isAcceptableById(code) || !needsAttention(finding)) continue;
    const behind = await (test === undefined ? behindPlace(finding) : behindTest(finding));
    // Which mutant proves a finding may differ from one check to the next, so it is no part of the mark.
    const name = sha256Hex(JSON.stringify([code, test, behind]));
    counts.set(name, (counts.get(name) ?? 0) + 1);
    marks.set(finding, sha256Hex(`${name} ${counts.get(name)}`).slice(0, MARK_LENGTH));
  }
  return marks;
}
