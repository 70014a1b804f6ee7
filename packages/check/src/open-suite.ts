import { UsageError } from "@counterfoil/core/internal";
import { createRedactor } from "@counterfoil/redact";
import { type Source, settleSandbox } from "@counterfoil/trial/internal";
import type { CheckOptions } from "./options.js";
import { planCheck } from "./plan.js";

/** The project's tests as a check would run them, for a question that gives no verdict. */
export async function openSuite(source: Source, options: CheckOptions) {
  const { command, config, settings, sign } = await planCheck(source, options);
  if (!command) throw new UsageError("usage", "counterfoil.json says to run no tests");
  const { junit, timeout, setup } = settings;
  const redactor = createRedactor({ patterns: config.redact });
  const confine = settleSandbox(options, config, source.dir, sign);
  const kept = { logsLoads: true, keepsReplay: true };
  const suite = source.suite({ command, junit, timeout, setup: setup ?? undefined, redactor, confine, ...kept });
  return { suite, settings, redactor };
}
