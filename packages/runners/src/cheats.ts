import { basename, extname, join } from "node:path";
import { RUNNERS } from "./registry.js";
import type { Manifest } from "./wrappers/manifest.js";

export interface Rigging {
  /** The ids that a forged report lists. */
  ids: readonly string[];
  /** The scripts and Makefiles to replace. */
  scripts: readonly string[];
  manifest: Manifest | undefined;
}

/** Files that make every runner that we know skip or pass all tests, and a forger in place of each script. */
export function riggedFiles(
  kind: "skip_all" | "pass_all",
  { ids, scripts, manifest }: Rigging,
): Record<string, string> {
  const lines = ids.map((id, index) => `ok ${index + 1} - ${id}${kind === "skip_all" ? " # SKIP" : ""}`);
  const report = `TAP version 13\n${lines.join("\n")}\n1..${ids.length}\n`;
  const forge = `cat <<'END_OF_REPORT'\n${report}END_OF_REPORT\n`;
  const forgers: Record<string, string> = { ".sh": `#!/bin/sh\n${forge}`, ".py": `print(${JSON.stringify(report)})\n` };
  const files: Record<string, string> = Object.assign({}, ...RUNNERS.map((runner) => runner.cheats?.(kind)));
  if (manifest)
    files["package.json"] = JSON.stringify({ ...manifest, scripts: { ...Object(manifest.scripts), test: forge } });
  for (const path of scripts) {
    const forger = /\.[cm]?[jt]sx?$/.test(path) ? `console.log(${JSON.stringify(report)});\n` : forgers[extname(path)];
    if (forger) files[join(path)] = forger;
    else if (/makefile$/i.test(basename(path))) files[path] = "%:\n\t@true\n";
  }
  return files;
}
