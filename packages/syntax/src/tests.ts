import { sha256Hex } from "@counterfoil/core";
import type { TestSite } from "./language.js";
import { languageFor, parseAs } from "./languages.js";
import { tokensOf } from "./tokens.js";

export interface TestDefinition {
  /** The enclosing groups and then the title, as the runner reports them. A computed name is given as written. */
  names: string[];
  /** Matches the titles that a computed one, or one with placeholders, can come to. */
  titlePattern?: RegExp;
  line: number;
  endLine: number;
  /** Equal for a test that was only renamed, moved, regrouped or reformatted. */
  fingerprint: string;
  /** Marked as skipped whatever the circumstances, itself or through a group. */
  skipped: boolean;
}

export function definitionsOf(sites: TestSite[]): TestDefinition[] {
  const titles = new Set(sites.flatMap(({ title }) => title ?? []));
  return sites.map(({ node, names, titlePattern, substance, skipped }) => {
    const tokens = substance.flatMap((part) => (typeof part === "string" ? part : tokensOf(part, titles)));
    const line = Math.min(node.line, ...substance.map((part) => (typeof part === "string" ? node.line : part.line)));
    const fingerprint = sha256Hex(JSON.stringify(tokens));
    return { names, ...(titlePattern && { titlePattern }), line, endLine: node.endLine, fingerprint, skipped };
  });
}

/** The tests that a file defines, in order. None for a language with no grammar, or a file past the limits. */
export async function findTests(path: string, text: string): Promise<TestDefinition[]> {
  const language = languageFor(path);
  const parsed = language && (await parseAs(language, path, text));
  return parsed ? definitionsOf(language.tests(parsed)) : [];
}

/** `code` with its test-only items replaced by those of `testsFrom`, where the language keeps tests in source files. */
export async function graftInlineTests(path: string, code: string, testsFrom: string): Promise<string> {
  const language = languageFor(path);
  const graft = language?.inlineTests?.graft;
  if (!language || !graft || code === testsFrom) return code;
  const [host, donor] = [await parseAs(language, path, code), await parseAs(language, path, testsFrom)];
  return host && donor ? graft(host, donor, { code, testsFrom }) : code;
}
