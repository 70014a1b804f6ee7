// Adds our reporter to Jest's settled configuration, so that the project's own reporters stay, whatever starts Jest.
import { readFileSync } from "node:fs";
import { literally, namePattern } from "../../reporting/writer.js";
import type { Selection } from "../../runner.js";

interface Settings {
  globalConfig: { reporters?: unknown[]; testNamePattern?: string; listTests?: boolean };
  configs: { testPathIgnorePatterns: string[] }[];
}

type ReadConfigs = (...args: unknown[]) => Settings | Promise<Settings>;

export function hook(loaded: { exports: { readConfigs?: ReadConfigs } }): void {
  const { readConfigs } = loaded.exports;
  if (!readConfigs) return;
  const reading: ReadConfigs = (...args) => {
    const settings = readConfigs(...args);
    return settings instanceof Promise ? settings.then(adjust) : adjust(settings);
  };
  loaded.exports = Object.create(loaded.exports, { readConfigs: { value: reading, enumerable: true } });
}

function adjust(settings: Settings): Settings {
  const { env } = process;
  const { globalConfig } = settings;
  if (!env.COUNTERFOIL_REPORTS || globalConfig.listTests) return settings;
  const selection: Selection | null = JSON.parse(readFileSync(`${env.COUNTERFOIL_REPORTS}/selection.json`, "utf8"));
  const others = selection && `^(?!(?:${Object.keys(selection).map(literally).join("|")})$)`;
  const narrowed = selection && {
    passWithNoTests: true,
    collectCoverage: false,
    testNamePattern: globalConfig.testNamePattern ?? namePattern(selection),
  };
  const reporters = [
    ...(globalConfig.reporters ?? [["default", {}]]),
    [`${env.COUNTERFOIL_SCRIPTS}/jest-reporter.cjs`, {}],
  ];
  const adjusted = { ...globalConfig, ...narrowed, reporters, watch: false, watchAll: false, watchman: false };
  return {
    ...settings,
    globalConfig: adjusted,
    configs: settings.configs.map((config) => ({
      ...config,
      ...(env.COUNTERFOIL_JEST_CACHE && { cacheDirectory: env.COUNTERFOIL_JEST_CACHE }),
      testPathIgnorePatterns: [...config.testPathIgnorePatterns, ...(others ? [others] : [])],
    })),
  };
}
