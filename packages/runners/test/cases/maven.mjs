const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;

// Debian's packages make a repository that Maven can use with no network.
export const needs = ["test", "-d", "/usr/share/maven-repo/org/apache/maven/surefire/surefire-junit4"];

export const MAVEN = ["mvn", "-B", "-o", "-Dmaven.repo.local=/usr/share/maven-repo", "test"];

export const dependency = (group, name, version) =>
  `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>`;

export const pom = (name, rest) => `<project><modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>${name}</artifactId><version>1</version>
  <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
  <build><plugins>${plugin("resources", "3.3.0")}${plugin("compiler", "3.10.1")}${plugin("surefire", "2.22.3")}</plugins></build>
  ${rest}
</project>`;

export const sources = {
  "src/test/java/shop/CartTest.java": `package shop;
    import org.junit.*;
    public class CartTest {
      @Test public void ok() {}
      @Test public void bad() { Assert.assertEquals(1, 2); }
      @Ignore @Test public void later() {}
    }`,
  "src/test/java/shop/UnreadyTest.java": `package shop;
    import org.junit.*;
    public class UnreadyTest {
      @BeforeClass public static void connect() { throw new IllegalStateException("no database"); }
      @Test public void hidden() {}
    }`,
};

export const expected = {
  "shop.CartTest::ok": "passed",
  "shop.CartTest::bad": "failed",
  "shop.CartTest::later": "skipped",
  "shop.UnreadyTest": "failed unloadable",
};

export const cases = [
  {
    title: "finds Surefire's XML",
    files: {
      ...sources,
      "pom.xml": pom("shop", `<dependencies>${dependency("junit", "junit", "4.x")}</dependencies>`),
    },
    commands: [MAVEN],
    expected,
    messages: { "shop.CartTest::bad": "expected:<1>" },
  },
];
