// Starts the process of one test file for each request, with our reporter inside it, and so spares `node --test` itself.
import { readdirSync, readFileSync } from "node:fs";
import { literally } from "../../reporting/writer.js";
import type { Launch } from "../../serving/protocol.js";
import { runWithin, Server } from "../../serving/server.js";
import { wholeFileFailure } from "../files.js";

const FOR_THE_RUNNER =
  /^--(test(-(reporter|reporter-destination|concurrency|shard|isolation))?|experimental-test-coverage|test-coverage-[\w-]+|watch)(=|$)/;

const { command, cwd, env, options: count = 0 }: Launch = JSON.parse(process.env.COUNTERFOIL_LAUNCH ?? "");
const [node = "node", ...given] = command;
const options = given.slice(0, count);
const isValue = (at: number) =>
  /^--test-(reporter(-destination)?|concurrency|shard|isolation)$/.test(options[at - 1] ?? "");
const ours = [
  `--test-reporter=${env.COUNTERFOIL_NODE_REPORTER}`,
  `--require=${env.COUNTERFOIL_SCRIPTS}/node-test-child.cjs`,
];
const start = [node, ...options.filter((word, at) => !FOR_THE_RUNNER.test(word) && !isValue(at)), ...ours];
const NODE_OPTIONS = env.NODE_OPTIONS?.replace(/--test-reporter(-destination)?[= ]\S+/g, "");

const server = Server.of("node-test");
while (server) {
  const request = await server.next();
  const { file, selection, ms, state } = request;
  const isScript = !readFileSync(file, "utf8").includes("node:test");
  const names = new Set(selection[file]?.flatMap((path) => path.slice(-1)));
  const patterns = [...names].map((name) => `--test-name-pattern=^${literally(name)}$`);
  const marks = !isScript && state === "" ? { COUNTERFOIL_NODE_MARKS: "1" } : {};
  const turn = server.begin(request);
  const { answer, status, stderr } = runWithin([...start, ...patterns, file], ms, {
    cwd,
    env: { ...env, NODE_OPTIONS, ...marks },
  });
  const hasReported = readdirSync(env.COUNTERFOIL_NODE_REPORTS ?? "").some((name) => name.endsWith(".jsonl"));
  if (status !== 0 && (!hasReported || /^Node\.js v\d/m.test(stderr)))
    turn.write({ test: wholeFileFailure(file, stderr, isScript) });
  if (status === 0 && !hasReported) turn.write({ test: { file, names: [], outcome: "passed", group: "ran" } });
  turn.write({ end: true });
  turn.finish(answer);
}
