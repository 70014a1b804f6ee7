// A receipt is passed on, so it must hold no text of a file that the user's own git would not commit.
import type { ObservationReceipt } from "@counterfoil/receipts";
import { privateMasker } from "@counterfoil/redact/internal";
import type { Source } from "@counterfoil/trial";
import type { Project } from "../project.js";

const MASK = "[REDACTED]";

type Account = Pick<ObservationReceipt, "observations" | "findings" | "extensions">;
type Run = Account["observations"][number]["oracle"]["run"];

export async function accountMasker(source: Source, project: Project) {
  const privates = await source.uncommittable(project.paths);
  const texts: string[] = [];
  for (const path of privates) texts.push(await project.text(path));
  const mask = privateMasker(texts.filter((text) => !text.includes("\0")));
  const maskRun = (run: Run): Run =>
    run && {
      ...run,
      ...(run.stdout && { stdout: { ...run.stdout, text: mask(run.stdout.text) } }),
      ...(run.stderr && { stderr: { ...run.stderr, text: mask(run.stderr.text) } }),
    };
  return <T extends Account>(account: T): T => {
    // A failed assertion shows the value that the mutant changed.
    const mutants = account.extensions?.mutants?.map((mutant) =>
      privates.has(mutant.path)
        ? { ...mutant, description: "the code is changed", replacement: MASK, message: "" }
        : { ...mutant, message: mask(mutant.message) },
    );
    return {
      ...account,
      observations: account.observations.map(({ oracle, falsifier, ...observation }) => ({
        ...observation,
        oracle: { ...oracle, run: maskRun(oracle.run) },
        falsifier: { ...falsifier, run: maskRun(falsifier.run) },
      })),
      findings: account.findings.map((finding) => ({ ...finding, message: mask(finding.message) })),
      ...(mutants && { extensions: { ...account.extensions, mutants } }),
    };
  };
}
