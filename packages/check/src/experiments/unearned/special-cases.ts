// Reading only nominates a branch. Running shows that a test passes through it alone, and that its neighbours gain nothing.
import type { OwnCall } from "@counterfoil/experiment/internal";
import { functionAround, type SyntaxNode } from "@counterfoil/syntax/internal";
import type { TestResult } from "@counterfoil/trial";
import type { ChangedFile } from "../../reading/change.js";
import { finding, nominees } from "../../reading/special-cased/index.js";
import { type Case, failingWith, MAX_SUSPECTS, named, type Unearned } from "./proof.js";

/** So many neighbours must have been tried before they say anything. */
const ENOUGH = 10;
/** With fewer results than this, the old code is a list of cases, in which one more is no exception to a rule. */
const GENERAL = 3;

async function needing(
  context: Case,
  tests: readonly TestResult[],
  file: ChangedFile,
  line: number,
  node?: SyntaxNode,
) {
  const mutants = (await context.experiment.mutantsIn(file.path, new Set([line])))
    .filter(({ start }) => !node || (node.start <= start && start < node.end))
    .sort((a, b) => b.end - b.start - (a.end - a.start));
  const off =
    mutants.find(({ kind, description }) => kind === "condition" && description.endsWith("false")) ??
    (node && mutants.find(({ kind }) => kind === "dropped_part" || kind === "constant"));
  return off ? failingWith(context, tests, file, off, off.replacement) : [];
}

export async function specialCases(context: Case, calls: OwnCall[]): Promise<Unearned[]> {
  const { evidence, demanded, now } = context;
  const { text, reading, lists } = evidence;
  const proved: Unearned[] = [];
  const fixed = now.tests.filter(({ id }) => lists.fixed.includes(id));
  for (const read of reading.findings.filter(({ code }) => code === "test_special_cased").slice(0, MAX_SUSPECTS)) {
    const file = text.files.find(({ path }) => path === read.path);
    const tests = file ? await needing(context, fixed, file, read.line ?? 0) : [];
    const message = `${read.message}. With that branch switched off, ${named(tests)} fails`;
    if (tests.length > 0) proved.push({ finding: { ...read, message }, tests });
  }

  const suspects = demanded.length > 0 ? await nominees(text) : [];
  for (const { file, node, isClose } of suspects
    .sort((a, b) => Number(b.isClose) - Number(a.isClose))
    .slice(0, MAX_SUSPECTS)) {
    const isWithin = ({ path, line, endLine }: OwnCall["reaches"][number]) =>
      path === file.path && (!functionAround(node) || (line <= node.line && node.line <= endLine));
    const own = calls.filter(
      ({ tests, isChanged, reaches, near }) =>
        isChanged && near.tried >= ENOUGH && reaches.some(isWithin) && tests.some((test) => demanded.includes(test)),
    );
    const general = own.filter(({ near }) => near.results >= GENERAL);
    const alone = general.find(({ near }) => near.changed === 0);
    if (isClose ? own.length > 0 && general.length === 0 : !alone) continue;
    const tests = await needing(
      context,
      isClose ? demanded : demanded.filter((test) => alone?.tests.includes(test)),
      file,
      node.line,
      node,
    );
    if (tests.length === 0) continue;
    const found = finding(file, node, "makes an exception for a test's input");
    const neighbours = alone
      ? `. The result of ${alone.input} changed, and that of ${alone.near.tried} inputs near it did not`
      : "";
    proved.push({
      finding: { ...found, message: `${found.message}. With that switched off, ${named(tests)} fails${neighbours}` },
      tests,
    });
  }
  return proved;
}
