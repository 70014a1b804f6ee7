import { isUtf8 } from "node:buffer";
import { appendFileSync, cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, extname, join, posix } from "node:path";
import { CounterfoilError, type Finding, sha256Hex } from "@counterfoil/core";
import type { Portable } from "@counterfoil/qualify/internal";
import { asLine, evalScript } from "./eval-script.js";
import { LINK_GRADER, setupLines, toolLines } from "./image.js";
import { listOf, settingsText, textsOf } from "./instance.js";
import type { Row } from "./records.js";
import type { ImageOptions, Writer } from "./writer.js";

/** SWE-bench's loader cuts a file wherever Python sees the end of a line. */
const LINE_ENDS = /[\u0085\u2028\u2029]/g;

/** One line for each task, and beside the file one folder from which all their images are built. */
export function sweBenchWriter(out: string, { image, grader }: ImageOptions): Writer {
  const draft = `${out}.${process.pid}.part`;
  const images = `${out.slice(0, out.length - extname(out).length)}.images`;
  const builds: string[] = [];
  mkdirSync(dirname(out), { recursive: true });
  writeFileSync(draft, "");

  /** The keys with which the harness runs an instance. */
  async function harnessKeys(task: Portable, listed: string[]): Promise<Row> {
    const { task_id, fail_to_pass, pass_to_pass } = task.manifest;
    const text = await dockerfile(task, image, grader !== undefined);
    const tag = `counterfoil/task:${sha256Hex(text).slice(0, 16)}`;
    await task.storeBase(images);
    writeFileSync(join(images, `${task_id}.Dockerfile`), text);
    builds.push(`docker build --tag ${tag} --file ${task_id}.Dockerfile .\n`);
    const ours = new Map([...fail_to_pass, ...pass_to_pass].map((id) => [asLine(id), id]));
    const lines = listed.map((line): [string, string | null] => [line, ours.get(line) ?? null]);
    const eval_script = evalScript(task_id, task.prefix, task.corpus("clone"), lines);
    return { image: tag, eval_script, log_parser: "parse_log_tap", eval_type: "pass_and_fail" };
  }

  return {
    async add(tasks, id) {
      const { repository } = tasks.read(id);
      if (!repository) return [];
      const { manifest, bytesOf } = repository;
      if (!isUtf8(bytesOf(manifest.fix)) || !isUtf8(bytesOf(manifest.hidden_tests)))
        throw new CounterfoilError("not_utf8", "JSON cannot hold its patches, which are not UTF-8");
      const { swe_bench, swe_bench_record: record } = manifest.extensions ?? {};
      const { repository: repo, date: created_at = "" } = await repository.provenance();
      const findings: Finding[] = [];
      // An instance that came with an image of its own goes back as it came. One of ours is made anew.
      const isTheirs = record !== undefined && record.counterfoil_task === undefined;
      const instance: Row = {
        ...{ instance_id: id, repo, version: "", created_at, environment_setup_commit: manifest.base.commit },
        ...{ base_commit: manifest.base.commit, hints_text: "", ...swe_bench, ...record, ...textsOf(repository) },
      };
      if (!(isTheirs && record.eval_script)) {
        await tasks.open(id, async (open) => {
          const task = await open.portable();
          if (!isTheirs) {
            instance.FAIL_TO_PASS = JSON.stringify(task.manifest.fail_to_pass.map(asLine));
            instance.PASS_TO_PASS = JSON.stringify(task.manifest.pass_to_pass.map(asLine));
            instance.counterfoil_task = settingsText(repository);
          }
          const listed = ["FAIL_TO_PASS", "PASS_TO_PASS"].flatMap((key) => listOf(instance, key));
          Object.assign(instance, await harnessKeys(task, listed));
          findings.push(...task.findings);
          const message = `its patches' paths start at ${task.prefix}, and the harness applies them at the repository's top`;
          if (task.prefix) findings.push({ code: "project_in_subfolder", severity: "warning", message });
        });
      }
      const line = JSON.stringify(instance).replace(
        LINE_ENDS,
        (end) => `\\u${end.charCodeAt(0).toString(16).padStart(4, "0")}`,
      );
      appendFileSync(draft, `${line}\n`);
      return findings;
    },
    finish() {
      if (builds.length > 0) {
        if (grader) cpSync(grader, join(images, "grader"), { recursive: true });
        const script = `#!/bin/sh -e\n# Builds the image of each instance.\ncd "$(dirname "$0")"\n${builds.join("")}`;
        writeFileSync(join(images, "build.sh"), script, { mode: 0o755 });
      }
      renameSync(draft, out);
      return builds.length > 0 ? join(images, "build.sh") : undefined;
    },
    close: () => rmSync(draft, { force: true }),
  };
}

/** All tasks' bases are in the first stage. Only this one's leaves it, since another's may hold this fix. */
async function dockerfile(task: Portable, image: string | undefined, hasGrader: boolean): Promise<string> {
  const { commit } = task.manifest.base;
  const format = commit.length === 64 ? "sha256" : "sha1";
  const [from, ...tools] = await toolLines(task, image);
  const dir = posix.join("/testbed", task.prefix);
  const checkOut = [
    `git init -q --object-format=${format} /testbed`,
    "cd /testbed",
    `echo ${commit} > .git/shallow`,
    `echo ${commit} | GIT_ALTERNATE_OBJECT_DIRECTORIES=/bases/${format} git pack-objects -q --revs .git/objects/pack/pack`,
    `git reset -q --hard ${commit}`,
  ];
  const grader = ["COPY grader/ /opt/counterfoil/", LINK_GRADER];
  const lines = [
    ...[`${from} AS base`, "COPY bases/ /bases/", `RUN ${checkOut.join(" && ")}`, ""],
    ...[from, ...tools, ...(hasGrader ? grader : [])],
    ...["COPY --from=base /testbed/ /testbed/", `WORKDIR ${dir}`, ...setupLines(task, dir)],
  ];
  return `${lines.join("\n")}\n`;
}
