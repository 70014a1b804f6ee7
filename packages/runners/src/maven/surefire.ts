// How Surefire ran a module's tests, from the system properties that each of its reports lists.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { decodeText, readBounded, relativeInside } from "@counterfoil/core/internal";
import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { MAX_REPORT_BYTES } from "../formats/files.js";
import type { Module } from "../jvm/module.js";
import type { Places, Run } from "../runner.js";
import { readText } from "../tree.js";

/** The properties that the JVM or Maven sets, less those that a project often chooses. */
const NOT_THE_PROJECTS =
  /^(?!user\.(language|country|timezone)$|file\.encoding$|java\.(awt\.headless|locale\.providers)$)(java|jdk|sun|os|user|file|line|path|native|awt|std(in|out|err)|surefire|failsafe|maven|env|classworlds|library)\./;
const OPENS = /--add-(opens|exports)[=\s]+(java\.[\w.]+\/[\w.]+)=/g;
/** Surefire adds these where the project has only the API. Each lies in the repository beside the one that it goes with. */
const COMPANIONS = {
  "junit-platform-launcher": "junit-platform-commons",
  "junit-platform-engine": "junit-platform-commons",
  "junit-jupiter-engine": "junit-jupiter-api",
};

function propertiesIn(report: string): Map<string, string> {
  const xml = /<properties>.*?<\/properties>/s.exec(decodeText(readBounded(report, MAX_REPORT_BYTES)))?.[0];
  const elements = parseXml(xml ?? "<none/>").root?.children.filter((child) => child instanceof XmlElement) ?? [];
  return new Map(elements.map(({ attributes: { name = "", value = "" } }) => [name, value]));
}

function companionsOf(classpath: string[], places: Places): string[] {
  // What the build has only just fetched is among the run's writes.
  const copiesOf = (path: string) => {
    const written = [...places].flatMap(([seen, real]) => {
      const inner = relativeInside(seen, path);
      return inner ? join(real, inner) : [];
    });
    return [path, ...written].filter((each) => existsSync(each));
  };
  const jarOf = (artifact: string) => classpath.find((entry) => basename(dirname(dirname(entry))) === artifact);
  return Object.entries(COMPANIONS).flatMap(([artifact, partner]) => {
    const beside = jarOf(partner);
    const folder = join(beside ?? "", "../../..", artifact);
    if (!beside || jarOf(artifact)) return [];
    const newestFirst = copiesOf(folder)
      .flatMap((each) => readdirSync(each))
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
    const jars = [basename(dirname(beside)), ...newestFirst].map((version) =>
      join(folder, version, `${artifact}-${version}.jar`),
    );
    return jars.find((jar) => copiesOf(jar).length > 0) ?? [];
  });
}

/** Undefined if the report does not tell. */
export async function moduleOf(report: string, { dir, tree }: Run, places: Places): Promise<Module | undefined> {
  let properties: Map<string, string>;
  try {
    properties = propertiesIn(report);
  } catch {
    return undefined;
  }
  const [home, base] = [properties.get("java.home"), properties.get("basedir")];
  const tested = properties.get("surefire.test.class.path") ?? properties.get("java.class.path");
  if (!home || !base || !tested) return undefined;
  const classpath = `${tested}:${properties.get("jdk.module.path") ?? ""}`.split(":").filter(Boolean);
  // The JVM's own options are in no report.
  const poms = [await readText(tree, "pom.xml"), await readText(tree, join(relative(dir, base), "pom.xml"))].join();
  const options = [
    ...Array.from(poms.matchAll(OPENS), ([, how, what]) => `--add-${how}=${what}=ALL-UNNAMED`),
    ...[...properties].flatMap(([name, value]) => (NOT_THE_PROJECTS.test(name) || !value ? [] : `-D${name}=${value}`)),
  ];
  return {
    cwd: properties.get("user.dir") ?? base,
    java: join(home, "bin/java"),
    options: properties.get("java.version")?.startsWith("1.")
      ? options.filter((each) => each.startsWith("-D"))
      : options,
    classpath: [...classpath, ...companionsOf(classpath, places)],
    forCompiler: [],
  };
}
