import { join } from "node:path";
import { type Config, readConfig } from "@counterfoil/receipts/internal";
import { type SettingsEdit, save } from "../save.js";
import { Settings } from "../settings.js";

/** Sets keys of counterfoil.json, and keeps all else in it. Throws `invalid_config` before it changes a faulty one. */
export function amendConfig(dir: string, values: Config, dryRun = false): SettingsEdit {
  readConfig(dir);
  const path = join(dir, "counterfoil.json");
  const settings = new Settings(path);
  for (const [key, value] of Object.entries(values)) {
    if (JSON.stringify(settings.value[key]) !== JSON.stringify(value)) settings.set([key], value);
  }
  return save(path, settings.original, settings.text, dryRun, []);
}
