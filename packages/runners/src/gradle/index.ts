import { onTheJvm, watchBuild } from "../jvm/build.js";
import type { Runner } from "../runner.js";
import { accountOf } from "./tasks.js";

const BUILD_FILE = /(^|\/)(build|settings)\.gradle(\.kts)?$/;
/** A build file is a program, so its test settings are known only by the words that they use. */
const TEST_SETTING =
  /\b(ignoreFailures|failFast|(in|ex)clude(Tests(Matching)?|Tags|Categories|Engines)|onlyIf|testClassesDirs)\b|\benabled\s*=|\b(in|ex)clude\b.*(\*|Test)/;

export const gradle: Runner = {
  name: "gradle",
  title: "Gradle",
  starts: /^gradlew?( |$)/,
  async detect({ paths }) {
    const file = paths.find((path) => !path.includes("/") && BUILD_FILE.test(path));
    if (!file) return undefined;
    return {
      command: [paths.includes("gradlew") ? "./gradlew" : "gradle", "test", "--continue"],
      because: `there is a ${file}`,
    };
  },
  config: [
    {
      pattern: "**/build.gradle{,.kts}",
      part: (text) => text.split("\n").flatMap((line) => (TEST_SETTING.test(line) ? line.trim() : [])),
    },
  ],
  ...onTheJvm,
  hooks: { shim: ["gradle", "gradlew"].map((program) => ({ program, script: "gradle-shim.sh" })) },
  prepare: async (run) => ({
    read: await watchBuild(run, {
      name: "gradle",
      file: BUILD_FILE,
      reports: ["**/build/test-results/**/TEST-*.xml"],
      unbuilt: /^(> Task \S*:compile\w* FAILED)/m,
      account: async (folder) => accountOf(folder, run.reports),
    }),
  }),
};
