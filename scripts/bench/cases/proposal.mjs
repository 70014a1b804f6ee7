import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { cli, compare, figure, NODE_START, writeFiles } from "../harness.mjs";

const JOB = { job_id: "bench-job", test_command: "npm test" };
const BODY = " const kept = true;\n-const value = 1;\n+const value = 2;\n const alsoKept = true;\n";

function proposalOf(bytes) {
  const hunks = Array.from({ length: Math.ceil(bytes / 100) }, (_, index) => {
    return `@@ -${index * 9 + 1},3 +${index * 9 + 1},3 @@\n${BODY}`;
  });
  const patch = `--- a/src/a.js\n+++ b/src/a.js\n${hunks.join("")}`;
  return JSON.stringify({ ...JOB, status: "proposal", files: ["src/a.js"], patch, notes: "" });
}

export default function (cwd) {
  const terms = { task: "Raise the value to 2.", allowlist: ["src/a.js"], constraints: { must_not_touch: [".env"] } };
  writeFiles(cwd, {
    "envelope.json": JSON.stringify({ ...JOB, ...terms }),
    "small.json": proposalOf(1000),
    "5.json": proposalOf(5e6),
    "50.json": proposalOf(5e7),
  });
  const check = (file) => ({ argv: cli("proposal", "check", "envelope.json", file), cwd });
  compare("proposal check / node -e", check("small.json"), NODE_START, { atMost: 3.5 });
  compare("proposal check of a 50 MB patch / of a 5 MB one", check("50.json"), check("5.json"), {
    atMost: 10,
    runs: 5,
  });

  const [few, many] = [10, 1010].map((files) => cpuOfPromotion(join(cwd, `project-${files}`), files));
  figure("CPU of proposal try --promote for each patched file", (many - few) / 1000, " ms", { atMost: 2 });
}

/** In milliseconds, with every process that it starts. */
function cpuOfPromotion(cwd, count) {
  const files = Array.from({ length: count }, (_, index) => `src/${index % 50}/${index}.js`);
  const patch = files.map((path) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-old ${path}\n+new ${path}\n`).join("");
  const job = { ...JOB, test_command: "true" };
  writeFiles(cwd, {
    ...Object.fromEntries(files.map((path) => [path, `old ${path}\n`])),
    "job.json": JSON.stringify({ ...job, task: "Renew.", allowlist: ["src/**"], constraints: { max_files: count } }),
    "reply.json": JSON.stringify({ ...job, status: "proposal", files, patch, notes: "" }),
  });
  const argv = cli("proposal", "try", "job.json", "reply.json", "--promote");
  const times = execFileSync("sh", ["-ec", '"$@" > /dev/null; times', "sh", ...argv], { cwd, encoding: "utf8" });
  return [...times.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, seconds]) => sum + (minutes * 60 + Number(seconds)) * 1000,
    0,
  );
}
