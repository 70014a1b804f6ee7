import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { cliPath, commit, counterfoil, lacks, tempFolder } from "#support";
import { COMMAND, history } from "./project.js";
import { startCluster } from "./slurm-cluster.js";

const NEEDS = [
  ["/usr/sbin/slurmctld", "-V"],
  ["/usr/sbin/slurmd", "-V"],
  ["/usr/sbin/munged", "-V"],
  ["sbatch", "--usage"],
];
const withoutPaths = (value) =>
  JSON.parse(JSON.stringify(value, (key, each) => (/^(recorded|receipt)$/.test(key) ? undefined : each)));

it.skipIf(NEEDS.some(([program, flag]) => lacks("sh", "-c", `${program} ${flag} || command -v ${program}`)))(
  "mines, qualifies and runs an agent on Slurm as on one machine, though a shard is killed",
  { timeout: 300_000 },
  async () => {
    const { dir } = history();
    commit(dir, { "one.sh": "echo 1\n", "tests/one.sh": '[ "$(sh one.sh)" = 1 ]\n' });
    const [alone, spread, signs] = [tempFolder(), tempFolder(), tempFolder()];
    const { within, env, slurm } = await startCluster();
    const onCluster = (args, ...flags) => {
      const line = [...within, process.execPath, cliPath, ...args[0], "--slurm", "3", ...flags, ...args[1]];
      return text(spawn(line[0], line.slice(1), { cwd: spread, env }).stdout).then(JSON.parse);
    };
    const here = (args) => counterfoil(args.flat(), { cwd: alone }).json;
    const own = ["--root", "corpus", "--jobs", "1", "--json"];

    const mine = [
      ["task", "mine", "HEAD", "--dir", dir, ...own],
      ["--", ...COMMAND],
    ];
    expect(await onCluster(mine, "--sbatch=--partition=none")).toMatchObject({ code: "slurm_failed" });
    const mined = await onCluster(mine);
    expect(mined).toEqual(here(mine));
    expect(mined.made).toHaveLength(3);

    const qualify = [["qualify", "--all", "--repeat", "1", ...own], []];
    // In another folder the shards find no corpus, however often they are sent.
    const lost = { code: "corpus_not_found", message: expect.stringContaining("failed 3 times") };
    expect(await onCluster(qualify, `--sbatch=--chdir=${signs}`)).toMatchObject(lost);
    const qualified = await onCluster(qualify);
    expect(withoutPaths(qualified)).toEqual(withoutPaths(here(qualify)));
    expect(qualified.tasks.filter(({ recorded }) => existsSync(join(spread, recorded)))).toHaveLength(3);

    // Each attempt leaves a sign. One second attempt hangs, so that its shard is killed with its first already made.
    // The last shard has the job id of the whole array, so a shard is named by its index.
    const agent = `echo >> ${signs}/$COUNTERFOIL_TASK-$COUNTERFOIL_ATTEMPT; echo 'echo $(($1 + $1))' > double.sh
      if [ $COUNTERFOIL_ATTEMPT = 2 ] && rm ${signs}/hang; then echo "$SLURM_ARRAY_JOB_ID"_$SLURM_ARRAY_TASK_ID > ${signs}/job; sleep 200; fi`;
    const run = [
      ["task", "run", "--all", "--name", "a", "--attempts", "2", "--allow-write", signs, ...own],
      ["--", "sh", "-c", agent],
    ];
    writeFileSync(join(signs, "hang"), "");
    const running = onCluster(run);
    await expect.poll(() => readFileSync(join(signs, "job"), "utf8"), { timeout: 100_000 }).toMatch(/\n/);
    slurm("scancel", "--signal=KILL", "--full", readFileSync(join(signs, "job"), "utf8").trim());
    const ran = await running;
    rmSync(join(signs, "job"));
    const starts = readdirSync(signs).map((name) => `${name.at(-1)}:${readFileSync(join(signs, name)).length}`);
    expect(starts.sort()).toEqual(["1:1", "1:1", "1:1", "2:1", "2:1", "2:2"]);
    expect(withoutPaths(ran)).toEqual(withoutPaths(here(run)));

    const [merged, single] = [spread, alone].map(
      (cwd) => counterfoil(["corpus", "score", "receipts", "--json"], { cwd }).json,
    );
    expect(merged).toEqual(single);
    expect(merged).toMatchObject({ ok: true, agents: [{ attempts: 6, pass_at: { 1: 1 / 3 } }], unqualified_tasks: [] });
    expect(readdirSync(join(spread, "receipts/patches"))).toEqual(readdirSync(join(alone, "receipts/patches")));
    expect(readdirSync(join(spread, "corpus"))).toEqual(["tasks"]);
  },
);
