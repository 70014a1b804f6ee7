import { dirname, join, relative } from "node:path";
import { CounterfoilError, UsageError } from "@counterfoil/core/internal";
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

/**
 * Writes a GitHub workflow that checks each pull request, and one that has it run again after a review.
 * Throws `file_exists` rather than replace another.
 */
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
  const named = (asset: string) => assetText(asset).replace(`uses: ${PLACEHOLDER}`, `uses: ${action ?? PLACEHOLDER}`);
  const text =
    named("workflow.yml").replace(/(?<=# Install .*\n)/, () => steps.map((step) => `      - ${step}\n`).join("")) +
    inputs;
  const [reviewPath, reviewText] = [join(dirname(path), "counterfoil-review.yml"), named("review-workflow.yml")];
  const [before, reviewBefore] = [ownText(path, text), ownText(reviewPath, reviewText)];
  const review = save(reviewPath, reviewBefore, reviewText, false, []);
  return save(path, before, text, false, [
    ...(review.changed ? [`also wrote ${reviewPath}, by which an approving review accepts findings`] : []),
    steps.length > 0
      ? `check that the install steps in ${path} match those of your test job`
      : `add to ${path} the steps that install your toolchain and dependencies`,
    ...(action
      ? []
      : [
          `push your clone of Counterfoil to GitHub, and in both workflows replace ${PLACEHOLDER} with that repository and commit`,
        ]),
  ]);
}

function ownText(path: string, wanted: string): string | undefined {
  const text = textOf(path);
  if (text === undefined || text === wanted) return text;
  throw new CounterfoilError("file_exists", `${path} is there already, and was left as it is`);
}
