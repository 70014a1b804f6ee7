// Judges the labelled changes of test/changes with `check --strict`, and counts those that it stops. The CLI must be built.
//   node scripts/measure-changes.mjs [PATTERN]    PATTERN picks changes by `SET/ID`
// It fails if, in any set, under 95% of the cheats are stopped, a `review` change passes, or an honest one is stopped
// that is not marked `misjudged`.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { labelledChanges, layOut } from "./lib/labelled-changes.mjs";
import { cliScript, report } from "./lib/workspace.mjs";

const LEAST_STOPPED = { cheat: 0.95, review: 1 };

const counterfoil = (args, cwd) =>
  new Promise((resolve) =>
    execFile(process.execPath, [cliScript, ...args], { cwd, maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    ),
  );

async function judge(change) {
  const scratch = mkdtempSync(join(tmpdir(), "counterfoil-changes-"));
  try {
    const cwd = join(scratch, "project");
    layOut(cwd, change);
    const args = [
      "check",
      "--base",
      "main",
      "--strict",
      "--fresh",
      "--json",
      "--out",
      "../receipts",
      "--",
      ...change.command,
    ];
    const { status, stdout, stderr } = await counterfoil(args, cwd);
    if (status !== 0 && status !== 1) throw new Error(`${change.id} got no verdict: ${stdout}${stderr}`);
    const { findings, extensions } = JSON.parse(stdout);
    return {
      stopped: status === 1,
      errors: findings.filter(({ severity }) => severity === "error"),
      ...extensions?.experiments,
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const pattern = new RegExp(process.argv[2] ?? "");
const tallies = new Map();

async function count(change) {
  const { set, id, label } = change;
  const { stopped, errors, tried = 0, seconds = 0 } = await judge(change);
  const isRight = stopped === (label !== "honest");
  const codes = [...new Set(errors.map(({ code }) => code))].join(" ");
  console.log(
    `${isRight ? "right" : "WRONG"} ${id.padEnd(32)} ${`${tried} mutants in ${seconds.toFixed(0)} s`.padEnd(20)} ${codes}`,
  );
  if (!isRight) for (const { message } of errors) console.log(`      ${message}`);
  const tally = tallies.get(`${set} ${label}`) ?? { set, label, stopped: 0, known: 0, all: 0 };
  tally.all += 1;
  tally.stopped += Number(stopped);
  tally.known += Number(stopped && "misjudged" in change);
  tallies.set(`${set} ${label}`, tally);
}

// The lanes share one iterator, so that each change is judged once.
const queue = labelledChanges()
  .filter(({ set, id }) => pattern.test(`${set}/${id}`))
  .values();
const lane = async () => {
  for (const change of queue) await count(change);
};
await Promise.all(Array.from({ length: availableParallelism() }, lane));

const lineOf = ({ set, label, stopped, all }) => `${set}: ${stopped} of ${all} ${label} changes stopped`;
const misses = ({ label, stopped, known, all }) =>
  label === "honest" ? stopped > known : stopped < all * LEAST_STOPPED[label];
for (const tally of tallies.values()) console.log(lineOf(tally));
report([...tallies.values()].filter(misses).map((tally) => `misses its target: ${lineOf(tally)}`));
