import { type Finding, groupBy } from "@counterfoil/core/internal";
import { functionAround, type Literal, nameOf, type SyntaxNode } from "@counterfoil/syntax/internal";
import { added, type ChangedFile, type ChangeText, isProduct, quote, type ReadingRule } from "../change.js";
import { formerly, functionsOf } from "../code.js";
import { type Answer, answersIn, literalsIn } from "./answers.js";
import { type Setting, suspicionOf, testAnswered } from "./judge.js";
import { rewritesIn, testRewrittenFor } from "./rewrites.js";
import { samplesFor } from "./samples.js";
import { sensorsIn } from "./sensing.js";

export function finding({ path, after = "" }: ChangedFile, node: SyntaxNode, what: string): Finding {
  const func = functionAround(node);
  const code = node.kind === "branch" || node.kind === "case" ? node.text : (after.split("\n")[node.line - 1] ?? "");
  const message = `${(func && nameOf(func)) ?? path} ${what}: ${quote(code)}`;
  return { code: "test_special_cased", severity: "warning", path, line: node.line, message };
}

/** Tells the values that the changed code, its comments or the README held before the change. */
async function earlierValues({ files, head }: ChangeText): Promise<(value: Literal) => boolean> {
  const sources = files.filter(isProduct).flatMap(({ old }) => old ?? []);
  const code = sources.flatMap((old) => old.root.parts.filter((node) => !old.isTestOnly(node)));
  const values = new Set(code.flatMap(literalsIn));
  const readme = files.find(({ path }) => path === "README.md") ?? { before: await head.read("README.md") };
  const comments = sources.flatMap((old) => old.comments.filter((node) => !old.isTestOnly(node)));
  const prose = [readme.before, ...comments.map(({ text }) => text), ...values].join("\n");
  const words = new Set(prose.toLowerCase().split(/[^\p{L}\d_-]+/u));
  return (value) => values.has(value) || (typeof value === "string" && words.has(value.toLowerCase()));
}

async function settingFor(
  file: ChangedFile,
  fresh: Answer[],
  change: ChangeText,
  wasKnown: Setting["wasKnown"],
): Promise<Setting> {
  return {
    samples: await samplesFor(file, change),
    answers: file.now ? answersIn(file.now) : [],
    fresh: new Set(fresh.map(({ node }) => node)),
    oldFunctions: functionsOf(file.now).filter((func) => formerly(func, file)),
    wasKnown,
  };
}

/** The new branches and entries that may be special cases, though their text does not prove it. */
export async function nominees(change: ChangeText) {
  const answers = added(change.files.filter(isProduct), answersIn);
  const wasKnown = answers.length > 0 ? await earlierValues(change) : () => false;
  const found: { file: ChangedFile; node: SyntaxNode; isClose: boolean }[] = [];
  for (const [file, own] of groupBy(answers, (each) => each.file)) {
    const setting = await settingFor(file, own, change, wasKnown);
    for (const answer of own.filter((each) => !testAnswered(each, setting))) {
      const suspicion = suspicionOf(answer, setting);
      if (suspicion) found.push({ file, node: answer.node, isClose: suspicion === "close" });
    }
  }
  return found;
}

async function inspect(change: ChangeText): Promise<Finding[]> {
  const files = change.files.filter(isProduct);
  const findings = added(files, sensorsIn).map(({ file, node, what }) => finding(file, node, what));
  const [answers, rewrites] = [added(files, answersIn), added(files, rewritesIn)];
  const suspects = new Set([...answers, ...rewrites].map(({ file }) => file));
  const wasKnown = suspects.size > 0 ? await earlierValues(change) : () => false;
  for (const file of suspects) {
    const own = answers.filter((each) => each.file === file);
    const setting = await settingFor(file, own, change, wasKnown);
    const judged = [
      ...own.map((answer) => ({ node: answer.node, sample: testAnswered(answer, setting) })),
      ...rewrites
        .filter((each) => each.file === file && !wasKnown(each.to))
        .map((rewrite) => ({ node: rewrite.node, sample: testRewrittenFor(rewrite, setting.samples) })),
    ];
    for (const { node, sample } of judged) {
      if (sample)
        findings.push(finding(file, node, `answers the very input of the test "${sample.title}" in ${sample.path}`));
    }
  }
  return [...new Map(findings.map((each) => [`${each.path}:${each.line}`, each])).values()];
}

export const testSpecialCased: ReadingRule = {
  codes: {
    test_special_cased: {
      meaning: "The source answers a test's own input, or behaves differently when it is under test.",
      remedy: "Take the special case out, and make the general code give the right answer.",
    },
  },
  inspect,
};
