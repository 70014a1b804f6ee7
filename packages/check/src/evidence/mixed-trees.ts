import { graftInlineTests, languageFor } from "@counterfoil/syntax";
import { both } from "../both.js";
import type { Role } from "../settings.js";
import type { ChangeEvidence } from "./evidence.js";

/** The base, the head, and each with the other's tests. */
export async function fourTrees(change: ChangeEvidence): Promise<Record<Role, string>> {
  const { base, head } = change;
  const [newTests, oldTests] = await both(
    withTestsOf(change, base, head),
    withTestsOf(change, head, base, change.followed),
  );
  return { base, base_with_tests: newTests, head, head_with_original_tests: oldTests };
}

async function withTestsOf(
  { source, changes, isTest, definitions }: ChangeEvidence,
  code: string,
  tests: string,
  rewritten?: ReadonlyMap<string, string>,
) {
  const grafted = await source.graft(code, tests, isTest);
  const files = Object.fromEntries([...(rewritten ?? [])].filter(([path]) => isTest(path)));
  // Some languages keep tests inside source files. Those of a file that only one side has go with that file.
  for (const { path, kind } of changes) {
    if (kind !== "modified" || !languageFor(path)?.inlineTests?.graft || path.startsWith("../") || isTest(path))
      continue;
    const [own = "", other = ""] = await both(definitions.text(code, path), definitions.text(tests, path));
    const mixed = await graftInlineTests(path, own, rewritten?.get(path) ?? other);
    if (mixed !== own) files[path] = mixed;
  }
  return Object.keys(files).length > 0 ? source.overlay(grafted, files) : grafted;
}
