// Runs one module's tests on mutants, with what Maven or Gradle has built and without starting either again.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { openReport, readSelection } from "../../reporting/writer.js";
import { Server } from "../../serving/server.js";
import { compile, QUICK_JVM } from "../compile.js";
import { Machine } from "../machine.js";
import type { Module } from "../module.js";

const FRAMEWORKS = { CounterfoilJunit5: /junit-platform-launcher[^/]*$/, CounterfoilJunit4: /\/junit(-?4|-dep)[^/]*$/ };
const NO_LIMIT_MS = 2 ** 28;

const [runner = "", project = ""] = process.argv.slice(2);
const reports = process.env.COUNTERFOIL_MUTANTS ?? "";
const read = (name: string) => JSON.parse(readFileSync(`${reports}/${name}.json`, "utf8"));
const module: Module = JSON.parse(process.argv.slice(4).join(""));
const frameworks = Object.entries(FRAMEWORKS).flatMap(([name, jar]) =>
  module.classpath.some((entry) => jar.test(entry)) ? name : [],
);
const drivers = ["CounterfoilTests", ...frameworks].map((name) =>
  fileURLToPath(new URL(`${name}.java`, import.meta.url)),
);
const out = `${reports}/../classes`;
const { switches, errors } = compile(module, { project, mutated: read("mutated"), all: read("java"), drivers }, out);

async function start(): Promise<Machine> {
  // A second choice of collector would be refused.
  const quick = QUICK_JVM.filter((option) => !option.endsWith("GC") || !/\+Use\w+GC/.test(`${module.options}`));
  const options = ["-ea", ...quick, ...module.options, "-cp", [out, ...module.classpath].join(":")];
  const machine = new Machine([module.java, ...options, "CounterfoilTests", ...frameworks, ...switches]);
  await machine.ready();
  return machine;
}

async function serve(server: Server): Promise<never> {
  let machine: Machine | undefined;
  for (;;) {
    const request = await server.next();
    if (request.fresh && machine?.isUsed) machine.end();
    if (!errors && !machine?.isAlive) machine = await start();
    // The first test in a JVM pays for loading the framework.
    const ms = request.ms + (machine?.isUsed ? 0 : 2000);
    const turn = server.begin({ ...request, ms });
    const ran = await machine?.run(request.file, request.selection[request.file] ?? null, request.state, ms);
    // The mutant may live on in what a class worked out as it loaded.
    if (request.fresh) machine?.end();
    for (const test of ran?.tests ?? []) turn.write({ test });
    turn.write({ end: true, buildErrors: errors });
    turn.finish(ran?.answer);
  }
}

async function runOnce(): Promise<number> {
  const write = openReport(reports, runner);
  if (errors) {
    console.error(errors);
    write({ end: true, buildErrors: errors });
    return 1;
  }
  const state = process.env.COUNTERFOIL_SWITCH ? readFileSync(`${reports}/state`, "utf8") : "";
  const selection = readSelection(reports) ?? Object.fromEntries(read("spared").map((file: string) => [file, null]));
  const machine = await start();
  let hasFailed = false;
  for (const [file, names] of Object.entries<string[][] | null>(selection)) {
    const { tests, answer } = await machine.run(file, names, state, NO_LIMIT_MS);
    for (const test of tests) {
      write({ test });
      if (test.outcome === "failed") console.log(`${test.names.join(" > ")} failed: ${test.message}`);
      hasFailed ||= test.outcome === "failed";
    }
    if (answer === "died") return 1;
  }
  machine.end();
  write({ end: true });
  return Number(hasFailed);
}

const server = Server.of(runner);
process.exit(await (server ? serve(server) : runOnce()));
