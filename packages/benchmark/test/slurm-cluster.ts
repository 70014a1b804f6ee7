import { execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { tempFolder } from "#support";

const isRoot = process.getuid() === 0;

/** Starts a cluster of one node, on a network of its own that has only a loopback. Returns what goes before a command. */
export async function startCluster() {
  const home = tempFolder();
  const { username } = userInfo();
  const settings = {
    ...{ ClusterName: "test", SlurmctldHost: "localhost(127.0.0.1)", SlurmUser: username, SlurmdUser: username },
    ...{ AuthType: "auth/munge", AuthInfo: `socket=${home}/munge`, MpiDefault: "none", MailProg: "/bin/true" },
    ...{ StateSaveLocation: `${home}/state`, SlurmdSpoolDir: `${home}/spool` },
    ...{ SlurmctldPidFile: `${home}/slurmctld.pid`, SlurmdPidFile: `${home}/slurmd.pid` },
    ...{ ProctrackType: "proctrack/linuxproc", TaskPlugin: "task/none", JobAcctGatherType: "jobacct_gather/none" },
    ...{ SelectType: "select/cons_tres", SelectTypeParameters: "CR_CPU", SlurmdParameters: "config_overrides" },
    ...{ SchedulerParameters: "batch_sched_delay=0,sched_min_interval=0,sched_interval=1", ReturnToService: 2 },
    NodeName: "localhost NodeAddr=127.0.0.1 CPUs=3",
    PartitionName: "all Nodes=ALL Default=YES State=UP",
  };
  const lines = Object.entries(settings).map(([key, value]) => `${key}=${value}\n`);
  writeFileSync(join(home, "slurm.conf"), lines.join(""));
  writeFileSync(join(home, "munge.key"), randomBytes(128), { mode: 0o600 });
  for (const name of ["state", "spool"]) mkdirSync(join(home, name));
  chmodSync(home, 0o755);

  const env = { ...process.env, SLURM_CONF: join(home, "slurm.conf"), PATH: `${process.env.PATH}:/usr/sbin` };
  // Slurm resolves no name on a machine whose only address is 127.0.0.1.
  const script = `hostname localhost; ip link set lo up; ip address add 127.0.0.2/8 dev lo
    munged -F -f --socket=munge --key-file=munge.key --pid-file=munge.pid --seed-file=munge.seed 2> munged.log &
    until [ -S munge ]; do sleep 0.1; done
    slurmctld -D > slurmctld.log 2>&1 & slurmd -D > slurmd.log 2>&1 &
    echo started; exec cat`;
  // Every daemon and job ends with the first process of this namespace, which ends with its input.
  const namespaces = [
    "--net",
    "--uts",
    "--pid",
    "--fork",
    "--mount-proc",
    ...(isRoot ? [] : ["--map-current-user", "--keep-caps"]),
  ];
  const holder = spawn("unshare", [...namespaces, "sh", "-ec", script], { cwd: home, env });
  onTestFinished(async () => {
    holder.stdin.end();
    await once(holder, "close");
  });
  await once(holder.stdout, "data");
  const within = [
    "nsenter",
    `--target=${holder.pid}`,
    "--net",
    "--uts",
    ...(isRoot ? [] : ["--user", "--preserve-credentials"]),
  ];
  const slurm = (...args) => execFileSync(within[0], [...within.slice(1), ...args], { env, encoding: "utf8" }).trim();
  await expect.poll(() => slurm("sinfo", "--noheader", "--format=%t"), { timeout: 60_000 }).toBe("idle");
  return { within, env, slurm };
}
