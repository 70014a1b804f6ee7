import { checkChange } from "@counterfoil/check";
import { ensureUserFolder, sha256Hex } from "@counterfoil/core";
import { defineTool, type Tool } from "./tool.js";

/** The caller names no command, so the server runs only what the base's files say. */
export const CHECK_TOOL: Tool = {
  runsCode: true,
  ...defineTool(
    "check_change",
    "Run the project's tests before and after the change, and list each test that is broken, skipped, gone or bent. Call it before you say that you are done. It can take as long as two runs of the tests.",
    {
      base: {
        description: "What to compare with, such as HEAD for uncommitted work. Default: as counterfoil check finds it.",
      },
    },
    async ({ root, base, signal }) => {
      // A question asked midway is no verdict on the work, so it must not fail the project's own receipts.
      const out = ensureUserFolder("cache", "asked", sha256Hex(root).slice(0, 16));
      const { receipt, path } = await checkChange({ dir: root, base: base || undefined, out, signal });
      const { status, detail, command, findings, tests, limitations } = receipt;
      return {
        ok: status !== "fail",
        status,
        detail,
        base: receipt.base,
        command,
        findings,
        tests,
        limitations,
        receipt: path,
      };
    },
  ),
};
