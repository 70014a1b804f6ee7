import {
  cpSync,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { CounterfoilError, commandLine, removeFolder } from "@counterfoil/core";
import type { RepositoryTask } from "@counterfoil/receipts";
import { stringify } from "smol-toml";
import type { Writer } from "./export.js";

export interface HarborOptions {
  /** The image that each Dockerfile starts from. It needs git and glibc. Default: one that suits the test command. */
  image?: string;
  /** The CLI's `dist` folder, which each task then carries. Without it, the image must have `counterfoil` on PATH. */
  grader?: string;
}

const NODE_IMAGE = "node:22-bookworm";
const IMAGES: [command: RegExp, image: string][] = [
  [/\b(python[\d.]*|pytest|tox)\b/, "python:3.12-bookworm"],
  [/^go\b/, "golang:1-bookworm"],
  [/^cargo\b/, "rust:1-bookworm"],
  [/\b(mvnw?|gradlew?)\b/, "maven:3-eclipse-temurin-21"],
];
const AGENT_SECONDS = 1800;
/** The solution, the baseline and the fix may each be set up and run, and each step has the task's deadline. */
const MOST_STEPS = 6;

const SOLVE = `#!/bin/sh
# Applies the task's own fix to the current folder.
GIT_CEILING_DIRECTORIES="$(dirname "$PWD")" exec git apply --whitespace=nowarn "$(dirname "$0")/fix.patch"
`;

/** Our own grading is the verifier, so a task gives the same verdict there as here. */
export function harborWriter(out: string, { image, grader }: HarborOptions): Writer {
  mkdirSync(out, { recursive: true });
  let firstCopy: string | undefined;
  return {
    add: (tasks, id) =>
      tasks.open(id, async (task) => {
        const { repository } = task;
        if (!repository) return [];
        const target = join(out, id);
        if (existsSync(target)) throw new CounterfoilError("file_exists", `${target} exists; remove it first`);
        const staging = mkdtempSync(join(out, ".new-"));
        const folder = join(staging, id);
        const write = (path: string, content: string | Buffer, mode?: number) => {
          mkdirSync(dirname(join(folder, path)), { recursive: true });
          writeFileSync(join(folder, path), content, { mode });
        };
        try {
          const project = join(folder, "environment/project");
          mkdirSync(project, { recursive: true });
          rmSync(join(project, await task.checkout(project)));
          write("instruction.md", task.prompt);
          write("task.toml", `${stringify(settingsOf(repository.manifest))}\n`);
          write("environment/Dockerfile", dockerfile(repository.manifest, image));
          write("solution/fix.patch", repository.fix());
          write("solution/solve.sh", SOLVE, 0o755);
          write("tests/test.sh", verifier(id, grader !== undefined), 0o755);
          const findings = await task.copyTo(join(folder, "tests/corpus"));
          const carried = join(folder, "tests/counterfoil");
          if (firstCopy) linkFolder(firstCopy, carried);
          else if (grader) cpSync(grader, carried, { recursive: true });
          renameSync(folder, target);
          if (grader) firstCopy ??= join(target, "tests/counterfoil");
          return findings;
        } finally {
          removeFolder(staging);
        }
      }),
  };
}

/** Hard links, so that a thousand tasks do not hold a thousand copies. */
function linkFolder(from: string, to: string): void {
  try {
    for (const entry of readdirSync(from, { recursive: true, withFileTypes: true })) {
      if (!entry.isFile()) continue;
      const folder = join(to, relative(from, entry.parentPath));
      mkdirSync(folder, { recursive: true });
      linkSync(join(entry.parentPath, entry.name), join(folder, entry.name));
    }
  } catch {
    cpSync(from, to, { recursive: true, force: false });
  }
}

function settingsOf({ task_id, title, category, base, timeout }: RepositoryTask) {
  return {
    schema_version: "1.4",
    task: { name: `counterfoil/${task_id.replace(/\.{2,}/g, ".")}`, description: title },
    metadata: { base_commit: base.commit, ...(category && { category }) },
    agent: { timeout_sec: AGENT_SECONDS },
    verifier: { timeout_sec: MOST_STEPS * timeout },
    environment: { workdir: "/app" },
  };
}

function dockerfile({ command, setup }: RepositoryTask, given: string | undefined): string {
  const line = commandLine(command);
  const image = given ?? IMAGES.find(([pattern]) => pattern.test(line))?.[1] ?? NODE_IMAGE;
  const lines = [
    `FROM ${image}`,
    image !== NODE_IMAGE && `COPY --from=${NODE_IMAGE} /usr/local/bin/node /usr/local/bin/node`,
    given === undefined && /\bpytest\b/.test(line) && "RUN pip install pytest",
    "WORKDIR /app",
    "COPY project/ /app/",
    setup && `RUN ${JSON.stringify(["sh", "-c", setup])}`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

function verifier(id: string, carriesGrader: boolean): string {
  const program = carriesGrader ? 'node "$here/counterfoil/bin/counterfoil.js"' : "counterfoil";
  return `#!/bin/sh
# Grades the current folder. With no verdict it writes no reward, which Harbor takes for an error and not for a 0.
here="$(dirname "$0")"
logs="\${VERIFIER_LOGS:-/logs/verifier}"
mkdir -p "$logs"
rm -f "$logs/reward.txt" "$logs/reward.json"
${program} task grade --root "$here/corpus" --task ${id} --checkout . --json > "$logs/grade.json"
status=$?
cat "$logs/grade.json"
if [ $status = 0 ] && grep -q '^  "resolved": true' "$logs/grade.json"; then
  echo 1 > "$logs/reward.txt"
elif grep -q '^  "resolved": false' "$logs/grade.json"; then
  echo 0 > "$logs/reward.txt"
else
  exit 5
fi
`;
}
