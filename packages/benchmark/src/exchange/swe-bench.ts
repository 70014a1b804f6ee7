import { isUtf8 } from "node:buffer";
import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { CounterfoilError, decodeText, type Finding } from "@counterfoil/core";
import { Git } from "@counterfoil/exec";
import type { Writer } from "./export.js";

/** One line for each task. The file takes its name only once it is whole. */
export function sweBenchWriter(out: string): Writer {
  const draft = `${out}.${process.pid}.part`;
  mkdirSync(dirname(out), { recursive: true });
  writeFileSync(draft, "");
  const clones = new Map<string, Promise<{ repo: string; folder?: string }>>();
  return {
    async add(tasks, id) {
      const { prompt, repository } = tasks.read(id);
      if (!repository) return [];
      const { manifest, clone } = repository;
      const [fix, tests] = [repository.fix(), repository.hiddenTests()];
      if (!isUtf8(fix) || !isUtf8(tests))
        throw new CounterfoilError("not_utf8", "JSON cannot hold its patches, which are not UTF-8");
      if (!clones.has(clone)) clones.set(clone, describeClone(clone));
      const { repo, folder = manifest.extensions?.packed?.folder } = (await clones.get(clone)) ?? {};
      const instance = {
        instance_id: id,
        ...{ repo, version: "", created_at: "", environment_setup_commit: manifest.base.commit },
        ...manifest.extensions?.swe_bench,
        base_commit: manifest.base.commit,
        problem_statement: decodeText(prompt),
        hints_text: "",
        patch: fix.toString(),
        test_patch: tests.toString(),
        FAIL_TO_PASS: JSON.stringify(manifest.fail_to_pass),
        PASS_TO_PASS: JSON.stringify(manifest.pass_to_pass),
      };
      appendFileSync(draft, `${JSON.stringify(instance)}\n`);
      const losses: Finding[] = [];
      const warn = (code: string, message: string) => losses.push({ code, severity: "warning", message });
      if (folder) warn("project_in_subfolder", `its paths start at ${folder}, not at the repository's top`);
      if (manifest.extensions?.inline_tests?.length)
        warn(
          "inline_tests",
          "its tests stand in source files, which SWE-bench's harness would reset with the fix in them",
        );
      return losses;
    },
    finish() {
      try {
        renameSync(draft, out);
      } finally {
        rmSync(draft, { force: true });
      }
    },
  };
}

async function describeClone(clone: string) {
  const git = new Git(clone);
  const url = await git.ask(["config", "remote.origin.url"]);
  const repo = /([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(url ?? "")?.[1] ?? basename(clone);
  return { repo, folder: await git.ask(["rev-parse", "--show-prefix"]) };
}
