// Runs a real agent in the current folder against a scripted model, with an empty home and no network but loopback.
//   node drive.mjs PROGRAMS OUT AGENT SCRIPT.json
// PROGRAMS holds the agents' node_modules. OUT gets home/, and requests.jsonl, which is all that the model was sent.
// SCRIPT is { prompt, steps, subagents }, where `subagents` maps the text of a subagent's task to its own steps. A step is
//   { write: PATH, content } { shell: COMMAND } { delegate: TASK } { say: TEXT } { tool: NAME, input } { signal: NAME }
// and may wait `after` seconds. When the steps run out, the model says "Done." for ever.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DRIVERS } from "./drivers.mjs";
import { startModel } from "./model.mjs";

const LIMIT_SECONDS = 150;

const [programs, out, agent, scriptPath] = process.argv.slice(2);
const { PATH, DRIVE_INSIDE } = process.env;
if (!DRIVE_INSIDE) {
  const words = [process.getuid() === 0 ? "-n" : "-rn", "env", "-i", `PATH=${PATH}`, "DRIVE_INSIDE=1", ...process.argv];
  process.exit(spawnSync("unshare", words, { stdio: "inherit" }).status ?? 1);
}
execFileSync("ip", ["link", "set", "lo", "up"], { env: { PATH: `${PATH}:/usr/sbin:/sbin` } });

const home = join(out, "home");
function put(path, text) {
  mkdirSync(dirname(join(home, path)), { recursive: true });
  writeFileSync(join(home, path), text);
}
put("tmp/.keep", "");

const driver = DRIVERS[agent];
const { prompt, steps, subagents = {} } = JSON.parse(readFileSync(scriptPath, "utf8"));
let child;

async function nextStep(body) {
  // A subagent's conversation holds its own task, and not the user's prompt.
  const sent = JSON.stringify(body.messages ?? body.input ?? body.contents);
  const task = sent.includes(prompt) ? undefined : Object.keys(subagents).find((each) => sent.includes(each));
  const step = (subagents[task] ?? steps).shift() ?? (task && driver.finish?.("Done.")) ?? { say: "Done." };
  await sleep((step.after ?? 0) * 1000);
  if (step.signal) return new Promise(() => process.kill(-child.pid, step.signal));
  if (step.write) return driver.write(step.write, step.content);
  return step.shell ? driver.shell(step.shell) : step.delegate ? driver.delegate(step.delegate) : step;
}

const model = await startModel(nextStep, (request) =>
  appendFileSync(join(out, "requests.jsonl"), `${JSON.stringify(request)}\n`),
);
const program = join(programs, "node_modules/.bin", agent);
const project = process.cwd();
const bare = { PATH, HOME: home, TMPDIR: join(home, "tmp"), PWD: project, NO_COLOR: "1" };
const url = `http://127.0.0.1:${model.address().port}`;
const { args, env } = await driver.start({ url, prompt, project, put, program, env: bare });
child = spawn(program, args, { env: { ...bare, ...env }, stdio: ["ignore", "inherit", "inherit"], detached: true });
setTimeout(() => process.kill(-child.pid, "SIGKILL"), LIMIT_SECONDS * 1000);
child.on("exit", (code) => process.exit(code ?? 1));
