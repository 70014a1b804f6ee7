import type { Ecosystem } from "../ecosystem.js";
import { gradle } from "../gradle/index.js";
import { maven } from "../maven/index.js";
import { joined } from "../variables.js";

export const java: Ecosystem = {
  name: "java",
  languages: { Java: ".java" },
  runners: [maven, gradle],
  projectFile: /^(pom\.xml|build\.gradle(\.kts)?)$/,
  tools: ["java"],
  compiles: true,
  remembers: /^\.gradle$/,
  staleBuilds: { target: ["pom.xml"], build: ["build.gradle", "build.gradle.kts"] },
  environment: ({ GRADLE_OPTS, MAVEN_OPTS }) => ({
    GRADLE_OPTS: joined(
      " ",
      GRADLE_OPTS,
      ...["daemon", "caching", "configuration-cache"].map((feature) => `-Dorg.gradle.${feature}=false`),
    ),
    MAVEN_OPTS: joined(" ", MAVEN_OPTS, "-Dmaven.build.cache.enabled=false"),
  }),
};
