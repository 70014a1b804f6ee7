import { join, relative } from "node:path";
import { CounterfoilError, UsageError } from "@counterfoil/core";
import { assetText } from "../assets.js";
import { type SettingsEdit, save, textOf } from "../save.js";
import { repositoryOf } from "./git.js";
import { installSteps } from "./install-steps.js";

/** No account can have this name, so a workflow that still holds it runs nobody's code. */
const PLACEHOLDER = "YOUR_ORG/counterfoil@COMMIT";

export interface WorkflowOptions {
  dir?: string;
  /** Where the Action is kept, as OWNER/REPOSITORY@REF. */
  action?: string;
}

/** Writes a GitHub workflow that checks each pull request. Throws `file_exists` rather than replace another. */
export function installWorkflow({ dir = ".", action }: WorkflowOptions = {}): SettingsEdit {
  if (action !== undefined && !/^[\w-]+\/[\w./-]+@[\w./-]+$/.test(action)) {
    throw new UsageError("usage", `name the Action as OWNER/REPOSITORY@COMMIT, not "${action}"`);
  }
  const { top, prefix } = repositoryOf(dir);
  const path = relative(".", join(top, ".github/workflows/counterfoil.yml"));
  // GitHub would evaluate an expression even in a quoted name, so its opening becomes a string in one.
  const folder = JSON.stringify(prefix.replace(/\$\{\{/g, "$& '$&' }}"));
  const inputs = prefix && `        with:\n          working-directory: ${folder}\n`;
  const steps = installSteps(top);
  const text =
    assetText("workflow.yml")
      .replace(/(?<=# Install .*\n)/, () => steps.map((step) => `      - ${step}\n`).join(""))
      .replace(`uses: ${PLACEHOLDER}`, `uses: ${action ?? PLACEHOLDER}`) + inputs;
  const before = textOf(path);
  if (before !== undefined && before !== text)
    throw new CounterfoilError("file_exists", `${path} is there already, and was left as it is`);
  return save(path, before, text, false, [
    steps.length > 0
      ? `check that the install steps in ${path} match those of your test job`
      : `add to ${path} the steps that install your toolchain and dependencies`,
    ...(action
      ? []
      : [
          `push your clone of Counterfoil to GitHub, and in ${path} replace ${PLACEHOLDER} with that repository and commit`,
        ]),
  ]);
}
