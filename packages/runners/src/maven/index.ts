import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { javaFilesOf, onTheJvm, watchBuild } from "../jvm/build.js";
import { readSelection } from "../reporting/writer.js";
import type { Environment, Run, Runner } from "../runner.js";
import { joined } from "../variables.js";
import { moduleOf } from "./surefire.js";

const TEST_PROPERTY =
  /^(skip(Tests|ITs)|maven\.test\.|surefire\.(?!version)|(excludedG|g)roups$|test$|testSourceDirectory$)/;

const childrenOf = ({ children }: XmlElement) => children.filter((child) => child instanceof XmlElement);
const outline = (element: XmlElement): unknown =>
  childrenOf(element).length > 0
    ? [element.name, childrenOf(element).map(outline)]
    : [element.name, element.text.trim()];

/** The settings of Surefire and Failsafe, less their versions, and the properties that they read. */
function testSettings(element: XmlElement): unknown[] {
  const children = childrenOf(element);
  const isTestPlugin = children.some(
    ({ name, text }) => name === "artifactId" && /maven-(surefire|failsafe)-plugin/.test(text),
  );
  if (isTestPlugin) return children.filter(({ name }) => /^(configuration|executions)$/.test(name)).map(outline);
  return TEST_PROPERTY.test(element.name) ? [outline(element)] : children.flatMap(testSettings);
}

/** Excludes the classes that are not selected. To name the others would undo the project's own exclusions. */
function narrowing(run: Run): Environment {
  const [selection, list] = [readSelection(run.reports), join(run.reports, "excluded.txt")];
  if (!selection || /\s/.test(list)) return {};
  const wanted = new Set(Object.keys(selection).map((path) => basename(path)));
  const others = javaFilesOf(run).filter((path) => !wanted.has(basename(path)) && !path.includes("src/main/"));
  // The first is the default, which any other would displace.
  writeFileSync(list, ["**/*$*", ...others.map((path) => `**/${basename(path)}`)].join("\n"));
  const options = `-Dsurefire.excludesFile=${list} -Dfailsafe.excludesFile=${list}`;
  return { MAVEN_OPTS: joined(" ", run.env.MAVEN_OPTS, options) };
}

export const maven: Runner = {
  name: "maven",
  title: "Maven",
  starts: /^mvnw?( |$)/,
  async detect({ paths }) {
    if (!paths.includes("pom.xml")) return undefined;
    return {
      command: [paths.includes("mvnw") ? "./mvnw" : "mvn", "-B", "--fail-at-end", "test"],
      because: "there is a pom.xml",
    };
  },
  config: [
    { pattern: "**/{.mvn/*.config,.mvn/extensions.xml,junit-platform.properties}" },
    {
      pattern: "**/pom.xml",
      part(text) {
        const root = text.trim() === "" ? undefined : parseXml(text.trimStart()).root;
        return root ? testSettings(root) : [];
      },
    },
  ],
  ...onTheJvm,
  async prepare(run) {
    const read = await watchBuild(run, {
      name: "maven",
      file: /(^|\/)pom\.xml$/,
      reports: ["**/target/{surefire,failsafe}-reports/TEST-*.xml"],
      unbuilt: /COMPILATION ERROR :[^\n]*\n[^\n]*\n([^\n]*)/,
      account: async (_, report, places) => ({ module: await moduleOf(report, run, places) }),
    });
    return read ? { read, env: narrowing(run) } : {};
  },
  stopsEarly: /^\[INFO\] .* \.+ SKIPPED$/m,
};
