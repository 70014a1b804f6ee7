// Adds our reporter to Jest's settled configuration, so that the project's own reporters stay, whatever starts Jest.
import { literally, namePattern, readSelection } from "../../reporting/writer.js";

interface Settings {
  globalConfig: { reporters?: unknown[]; testNamePattern?: string; listTests?: boolean };
  configs: Project[];
}

interface Project {
  testPathIgnorePatterns: string[];
  transform: [pattern: string, path: string, options?: object][];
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
  const selection = env.COUNTERFOIL_SERVE ? undefined : readSelection(env.COUNTERFOIL_REPORTS);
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
  const server = `${env.COUNTERFOIL_SCRIPTS}/jest-server.cjs`;
  const serving = env.COUNTERFOIL_SERVE && {
    reporters: [[server, {}]],
    testSequencer: server,
    silent: true,
    randomize: false,
  };
  const lean = env.COUNTERFOIL_MUTANTS && { collectCoverage: false, bail: 0, updateSnapshot: "none" };
  const adjusted = {
    ...globalConfig,
    ...narrowed,
    reporters,
    ...lean,
    ...serving,
    watch: false,
    watchAll: false,
    watchman: false,
  };
  return {
    ...settings,
    globalConfig: adjusted,
    configs: settings.configs.map((config) => ({
      ...config,
      ...(lean && { transform: config.transform.map(withoutTypeChecks) }),
      ...(env.COUNTERFOIL_JEST_CACHE && { cacheDirectory: env.COUNTERFOIL_JEST_CACHE }),
      testPathIgnorePatterns: [...config.testPathIgnorePatterns, ...(others ? [others] : [])],
    })),
  };
}

/**
 * A mutant may change a type that a test names. Compiling each file by itself spares seconds in every process, and
 * where the tests then fail, the engine goes back to the whole command.
 */
function withoutTypeChecks([pattern, path, options]: Project["transform"][number]): Project["transform"][number] {
  const alone = process.env.COUNTERFOIL_RELAUNCHED && { isolatedModules: true };
  return [pattern, path, path.includes("/ts-jest/") ? { ...options, ...alone, diagnostics: false } : options];
}
