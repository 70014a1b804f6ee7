// The change of mutate.mjs, in Java under Maven, against PIT. Both get their libraries from Maven Central.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { time } from "../harness.mjs";
import { checking, comparePerMutant, layOut } from "./mutate.mjs";

const named = (group, name, version) =>
  `<groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>`;

const POM = `<project><modelVersion>4.0.0</modelVersion>${named("shop", "shop", 1)}
  <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
  <dependencies><dependency>${named("org.junit.jupiter", "junit-jupiter", "5.11.4")}<scope>test</scope></dependency></dependencies>
  <build><plugins>
    <plugin>${named("org.apache.maven.plugins", "maven-surefire-plugin", "3.5.2")}</plugin>
    <plugin>${named("org.pitest", "pitest-maven", "1.17.4")}
      <dependencies><dependency>${named("org.pitest", "pitest-junit5-plugin", "1.2.1")}</dependency></dependencies>
    </plugin>
  </plugins></build>
</project>`;

export default function (scratch) {
  const cwd = join(scratch, "maven");
  layOut(cwd, "maven", () => ({ "pom.xml": POM }));
  // Whatever either tool must download is fetched before it is timed.
  time({ argv: ["mvn", "-B", "-q", "test", "pitest:mutationCoverage", "-DskipPitest=true"], cwd });
  const options = ["-DtargetClasses=shop.added*", "-DtargetTests=shop.*", "-Dthreads=2", "-DoutputFormats=CSV"];
  const pit = {
    argv: ["mvn", "-B", "-q", "test-compile", "pitest:mutationCoverage", ...options],
    cwd,
    // Neither tool finds anything built.
    before: () => time({ argv: ["rm", "-rf", "target"], cwd }),
    count: () => readFileSync(join(cwd, "target/pit-reports/mutations.csv"), "utf8").trim().split("\n").length,
  };
  comparePerMutant("Maven", checking(cwd, ["mvn", "-B", "-o", "test"]), { PIT: pit }, 1.5);
}
