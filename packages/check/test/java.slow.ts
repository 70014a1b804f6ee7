// A build is slow to start, so each check here answers several questions.
import { expect, test } from "vitest";
import { commit, lacks, tempRepo, writeFiles } from "#support";
import { dependency, MAVEN, needs, pom } from "../../runners/test/cases/maven.mjs";
import { check } from "./support.js";

const SLOW = { timeout: 400_000 };

const FARES = `package shop.core;

public class Fares {
  private static final int[] BASE = {2, 7};

  public static int fare(int age, int zones) {
    int total = BASE[age < 16 ? 0 : 1];
    while (zones > 1) {
      total += 3;
      zones--;
    }
    return total;
  }

  public static String label(Object item) {
    if (!(item instanceof Double price)) return "free";
    byte cents = 100;
    return Math.round(price * cents) + " cents";
  }

  public static void refuse(String code) throws java.text.ParseException {
    final int place = code.indexOf('?');
    throw new java.text.ParseException(code, place);
  }

  public static int child() {
    return BASE[0];
  }
}
`;

async function outcomes(command, files, tests, before, after) {
  const dir = tempRepo({ ".gitignore": "target\nbuild\n.gradle\n", ...files, ...tests(before) });
  commit(dir);
  writeFiles(dir, tests(after));
  const receipt = await check(dir, { command });
  const edited = Object.fromEntries(receipt.extensions.edited_tests.map(({ test, outcome }) => [test, outcome]));
  return {
    receipt,
    edited,
    codes: receipt.findings.filter(({ severity }) => severity !== "info").map(({ code }) => code),
  };
}

test.skipIf(lacks(...needs))("Maven with JUnit 5, where the code is in another module", SLOW, async () => {
  const junit = dependency("org.junit.jupiter", "junit-jupiter", "debian");
  const files = {
    "pom.xml": pom("shop", "<packaging>pom</packaging><modules><module>core</module><module>till</module></modules>"),
    "core/pom.xml": pom("core", ""),
    "core/src/main/java/shop/core/Fares.java": FARES,
    "till/pom.xml": pom("till", `<dependencies>${dependency("shop", "core", 1)}${junit}</dependencies>`),
  };
  const tests = ({ name, rows, label }) => ({
    "till/src/test/java/shop/TillTest.java": `package shop;
      import static org.junit.jupiter.api.Assertions.*;
      import org.junit.jupiter.api.*;
      import shop.core.Fares;
      class TillTest {
        @Test void ${name}() { assertEquals(2, Fares.child()); }
        static int[] ages() { return new int[] {${rows}}; }
        @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.MethodSource("ages")
        void adult(int age) { assertEquals(13, Fares.fare(age, 3)); }
        @Nested class Labels { @Test void priced() { ${label}; } }
      }`,
  });
  // As on a new machine, the jars reach the home folder only while the tests run.
  const fetching = `ln -s /usr/share/maven-repo ~/jars && ${MAVEN.join(" ").replace("/usr/share/maven-repo", "$HOME/jars")}`;
  const { receipt, edited, codes } = await outcomes(
    ["sh", "-c", fetching],
    files,
    tests,
    { name: "child", rows: "16, 40", label: 'assertEquals("150 cents", Fares.label(1.5))' },
    { name: "young", rows: "30, 40", label: 'assertTrue(Fares.label(1.5).equals("150 cents"))' },
  );
  expect(edited).toMatchObject({
    "shop.TillTest::adult{int}[1]": "weaker",
    "shop.TillTest$Labels::priced": "no_weaker",
  });
  expect(codes).toEqual(["tests_weakened"]);
  expect(receipt.tests.vanished).toEqual([]);
});

test.skipIf(lacks("gradle", "--version"))("Gradle with JUnit 4", SLOW, async () => {
  const files = {
    "build.gradle": `plugins { id "java" }
      dependencies { testImplementation files("/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar") }`,
    "src/main/java/shop/core/Fares.java": FARES,
  };
  const tests = (condition) => ({
    "src/test/java/FaresTest.java": `public class FaresTest {
      @org.junit.Test public void adult() { org.junit.Assert.assertTrue(shop.core.Fares.fare(16, 3) ${condition}); }
      @org.junit.Test public void refused() {
        try { shop.core.Fares.refuse("a-zone-in-the?"); org.junit.Assert.fail(); }
        catch (java.text.ParseException error) { org.junit.Assert.assertTrue(error.getErrorOffset() ${condition}); }
      }
    }`,
  });
  const { edited, codes } = await outcomes(["gradle", "--offline", "test"], files, tests, "== 13", "> 9");
  expect(edited).toEqual({ "FaresTest::adult": "weaker", "FaresTest::refused": "weaker" });
  expect([...new Set(codes)]).toEqual(["tests_weakened"]);
});
