// Compiles the files that hold mutants into a folder that goes before the build's own classes.
import { isUtf8 } from "node:buffer";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Module } from "./module.js";

/** Short runs are over before the optimising compiler or a parallel collector would pay. */
export const QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];
const SWITCH = "CounterfoilSwitch.java";
const COMMENT = /\/\*.*?\*\/|\/\/[^\n]*/gs;
/** The compiler copies a constant's value into each class that uses it. */
const SHARED_CONSTANT = /^(?!.*private).*\b(static final|final static) ([a-z]+|String) \w+ *=|\binterface\b[^=]*=/m;
const ERROR = /^(.+\.java):(\d+): error: (.*)\n.*\n(\s*)\^/gm;

export function classOf(file: string): string {
  const name = /^\s*package\s+([\w.$]+)/m.exec(readFileSync(file, "utf8").replace(COMMENT, ""))?.[1];
  return [name, basename(file, ".java")].filter(Boolean).join(".");
}

/** Whether the build has put a file's class on this path. A jar lists its entries as plain text. */
function holder(classpath: string[], project: string): (file: string) => boolean {
  const own = classpath.filter((entry) => entry.startsWith(`${project}/`) && existsSync(entry));
  const jars = own.filter((entry) => statSync(entry).isFile()).map((jar) => readFileSync(jar));
  return (file) => {
    const name = `${classOf(file).replaceAll(".", "/")}.class`;
    return own.some((folder) => existsSync(join(folder, name))) || jars.some((jar) => jar.includes(name));
  };
}

function usersOfConstants(edited: string[], all: string[]): string[] {
  const names = edited
    .filter((file) => SHARED_CONSTANT.test(readFileSync(file, "utf8")))
    .map((file) => basename(file, ".java"));
  return names.length === 0
    ? []
    : all.filter((file) => names.some((name) => readFileSync(file, "utf8").includes(name)));
}

export interface Sources {
  project: string;
  mutated: string[];
  /** Every Java file of the project. */
  all: string[];
  drivers: string[];
}

/** Gives the classes of the switches, or else the errors, each as `FILE:LINE:COLUMN: MESSAGE`. */
export function compile(module: Module, sources: Sources, out: string): { switches: string[]; errors?: string } {
  const mutated = sources.mutated.filter((file) => file.endsWith(".java"));
  const isBuilt = holder(module.classpath, sources.project);
  const edited = mutated.filter(isBuilt);
  const folders = new Set(edited.map((file) => join(dirname(file), SWITCH)));
  // Two modules may share a package.
  const switches = new Map(mutated.filter((file) => folders.has(file)).map((file) => [classOf(file), file]));
  const users = switches.size > 0 ? [] : usersOfConstants(edited, sources.all).filter(isBuilt);
  const files = [...new Set([...edited, ...users, ...switches.values(), ...sources.drivers])];
  const classpath = [...module.classpath, ...module.forCompiler].join(":");
  const words = [
    ...["-d", out, "-sourcepath", out, "-cp", classpath, "-g", "-parameters", "-nowarn", "-Xmaxerrs", "100000"],
    ...["-encoding", files.every((file) => isUtf8(readFileSync(file))) ? "UTF-8" : "ISO-8859-1"],
    // What other processors generate is built already.
    ...(classpath.includes("/lombok")
      ? ["-processor", "lombok.launch.AnnotationProcessorHider$AnnotationProcessor"]
      : ["-proc:none"]),
    ...["-XDshould-stop.ifError=FLOW", ...files],
  ];
  mkdirSync(out, { recursive: true });
  writeFileSync(`${out}.txt`, words.map((word) => JSON.stringify(word)).join("\n"));
  // Java 8 keeps its runtime in a folder inside the kit.
  const javac = module.java.replace(/(\/jre)?\/bin\/java$/, "/bin/javac");
  const options = [...QUICK_JVM, "-Duser.language=en", "-Xss16m"].map((option) => `-J${option}`);
  const { status, stderr, error } = spawnSync(javac, [...options, `@${out}.txt`], {
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });
  if (status === 0) return { switches: [...switches.keys()] };
  const found = Array.from(
    (stderr ?? "").matchAll(ERROR),
    ([, file, line, message, indent = ""]) => `${file}:${line}:${indent.length + 1}: ${message}`,
  );
  return { switches: [], errors: found.join("\n") || stderr || `${error}` };
}
