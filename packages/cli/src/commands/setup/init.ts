import { commandLine } from "@counterfoil/core/internal";
import {
  AGENTS,
  type Initialised,
  initProject,
  installGitHook,
  installHooks,
  installWorkflow,
} from "@counterfoil/hooks/internal";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand, EXIT } from "../../frame/command.js";
import { printLines } from "../../frame/output.js";
import { settingsOutcome } from "../agents/settings-edit.js";
import { DIR_FLAG, patternsOf } from "../shared-flags.js";
import { askForExtras } from "./questions.js";

const EXTRAS = ["github", "git", ...AGENTS] as const;

export default defineCommand({
  flags: {
    ...DIR_FLAG,
    yes: { help: "Ask nothing, and write only counterfoil.json and a line in .gitignore" },
    with: { value: "NAMES", repeats: true, help: `Ask nothing, and also set up these: ${EXTRAS.join(", ")}` },
    action: { value: "OWNER/REPO@COMMIT", help: "Your copy of Counterfoil on GitHub, for the workflow to use" },
  },
  wraps: "optional",
  example: "init --with git,claude -- npm test",
  async run({ flags, command, interruption }) {
    const { dir = "." } = flags;
    const named = patternsOf(flags.with)?.map((name) => oneOf("--with", name, EXTRAS));
    const result = await initProject({
      dir,
      command,
      signal: interruption(),
      onTry: (words, because) => printLines("stderr", [`trying ${commandLine(words)}, because ${because}`]),
    });
    printLines("stderr", summary(result));
    if (!result.ok) return { exit: EXIT.fail, json: result };

    const asks = !flags.yes && !named && !flags.json && process.stdin.isTTY;
    const { extras, action } = asks ? await askForExtras(dir, flags.action) : { extras: named ?? [], ...flags };
    const self = process.argv[1];
    for (const extra of extras) {
      const edit =
        extra === "github"
          ? installWorkflow({ dir, action })
          : extra === "git"
            ? installGitHook({ dir, self })
            : installHooks(extra, { dir, self });
      result.edits.push(edit);
      printLines("stderr", settingsOutcome(edit).stderr ?? []);
    }
    const more = asks || named ? [] : [`for CI and hooks, run init again with --with and any of ${EXTRAS.join(",")}`];
    const isToCommit = result.edits.some(({ path, changed }) => changed && !path.includes(".git/"));
    const next = "commit these files to the default branch, and push: check reads its settings from there";
    return { exit: EXIT.ok, json: result, stderr: [...(isToCommit ? [next] : []), ...more] };
  },
});

function summary({ tests, notes, edits, message, output }: Initialised): string[] {
  return [
    ...(tests ? [`${tests.passed} passed, ${tests.failed} failed, ${tests.skipped} skipped`] : []),
    ...(output ? output.split("\n").map((line) => `  ${line}`) : []),
    ...(message ? [`counterfoil init: ${message}`] : []),
    ...edits.flatMap((edit) => settingsOutcome(edit).stderr ?? []),
    ...notes.map((note) => `note: ${note}`),
  ];
}
