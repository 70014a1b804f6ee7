import { parseXml, XmlElement } from "@rgrove/parse-xml";
import type { Runner } from "../runner.js";
import { watchBuild } from "./reports.js";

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
  prepare: (run) =>
    watchBuild(run, {
      name: "maven",
      file: /(^|\/)pom\.xml$/,
      reports: ["**/target/{surefire,failsafe}-reports/TEST-*.xml"],
      unbuilt: /COMPILATION ERROR :[^\n]*\n[^\n]*\n([^\n]*)/,
    }),
  stopsEarly: /^\[INFO\] .* \.+ SKIPPED$/m,
};
