import { cli, compare, NODE_START, writeFiles } from "../harness.mjs";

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
  compare("proposal check / node -e", check("small.json"), NODE_START, { atMost: 2.25 });
  compare("proposal check of a 50 MB patch / of a 5 MB one", check("50.json"), check("5.json"), {
    atMost: 10,
    runs: 5,
  });
}
