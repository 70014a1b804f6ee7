import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scriptPath } from "../assets.js";
import { readJunitFiles } from "../formats/files.js";
import type { RunnerReport } from "../results.js";
import type { Runner } from "../runner.js";

/** The ids stay those of its XML, and each test also gets its file. */
function withFiles({ tests, ...facts }: RunnerReport): RunnerReport {
  const own = tests.map(({ place, ...test }) => {
    const label = [test.file, test.names.join(" > ")].filter(Boolean).join("::");
    return { ...test, label, file: place?.replace(/::.*/, ""), runner: "phpunit" };
  });
  return { ...facts, tests: own };
}

export const phpunit: Runner = {
  name: "phpunit",
  title: "PHPUnit",
  starts: /^(php[\d.]* (\S+ )*(\S*\/)?)?phpunit(\.phar)?( |$)/,
  async detect({ paths }) {
    const path = paths.find((each) => /^phpunit(\.dist)?\.xml(\.dist)?$/.test(each));
    const program = paths.includes("composer.json") ? "vendor/bin/phpunit" : "phpunit";
    return path ? { command: [program], because: `there is a ${path}` } : undefined;
  },
  config: [{ pattern: "**/phpunit{,.dist}.xml*" }],
  async prepare({ env, reports, hasJunit }) {
    if (hasJunit) return {};
    const folder = join(reports, "phpunit");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "counterfoil.ini"), `auto_prepend_file='${scriptPath("counterfoil_phpunit.php")}'\n`);
    const written = () => readdirSync(folder).filter((name) => name.endsWith(".xml"));
    return {
      // An empty entry in this list stands for PHP's own folder.
      env: { PHP_INI_SCAN_DIR: `${env.PHP_INI_SCAN_DIR ?? ""}:${folder}` },
      read: async () => (await readJunitFiles(written().map((name) => join(folder, name)))).map(withFiles),
    };
  },
};
