import { expected, sources } from "./maven.mjs";

export const needs = ["gradle", "--version"];

export const cases = [
  {
    title: "finds Gradle's XML",
    files: {
      ...sources,
      "build.gradle": `plugins { id "java" }
        dependencies { testImplementation files("/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar") }`,
    },
    commands: [["gradle", "--offline", "--no-daemon", "test"]],
    expected,
  },
];
