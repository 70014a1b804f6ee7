import { watchBuild } from "../maven/reports.js";
import type { Runner } from "../runner.js";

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
  prepare: (run) =>
    watchBuild(run, {
      name: "gradle",
      file: BUILD_FILE,
      reports: ["**/build/test-results/**/TEST-*.xml"],
      unbuilt: /^(> Task \S*:compile\w* FAILED)/m,
    }),
};
