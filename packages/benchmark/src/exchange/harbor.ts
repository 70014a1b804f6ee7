import { cpSync, existsSync, linkSync, mkdirSync, mkdtempSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { CounterfoilError, commandLine, removeFolder } from "@counterfoil/core/internal";
import type { Portable } from "@counterfoil/qualify/internal";
import type { RepositoryTask } from "@counterfoil/receipts/internal";
import { stringify } from "smol-toml";
import { LINK_GRADER, setupLines, toolLines } from "./image.js";
import type { ImageOptions, Writer } from "./writer.js";

const AGENT_SECONDS = 1800;
/** An install, and up to four runs that are each set up first. Each step has the task's deadline. */
const MOST_STEPS = 9;
const ONE_COMMIT =
  "git init -q -b main && git add -Af && git -c user.name=Counterfoil -c user.email=counterfoil@localhost commit -qm Start";

const SOLVE = `#!/bin/sh
# Applies the task's own fix to the current folder.
GIT_CEILING_DIRECTORIES="$(dirname "$PWD")" exec git apply --whitespace=nowarn "$(dirname "$0")/fix.patch"
`;

/** Our own grading is the verifier, so a task gives the same verdict there as here. */
export function harborWriter(out: string, options: ImageOptions): Writer {
  const { grader, graderImage } = options;
  const carriesGrader = grader !== undefined && graderImage === undefined;
  mkdirSync(out, { recursive: true });
  let firstCopy: string | undefined;
  return {
    add: (tasks, id) =>
      tasks.open(id, async (task) => {
        const { repository } = task;
        if (!repository) return [];
        const portable = await task.portable();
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
          await portable.writeBase(project);
          write("instruction.md", task.prompt);
          write(
            "task.toml",
            `${stringify(settingsOf(repository.manifest, task.alias, await repository.provenance()))}\n`,
          );
          write("environment/Dockerfile", await dockerfile(portable, options));
          write("solution/fix.patch", repository.bytesOf(repository.manifest.fix));
          write("solution/solve.sh", SOLVE, 0o755);
          write("tests/test.sh", verifier(id, carriesGrader), 0o755);
          for (const [path, bytes] of portable.corpus("packed")) write(join("tests/corpus", path), bytes);
          await portable.storeBase(join(folder, "tests/corpus"));
          const carried = join(folder, "tests/counterfoil");
          if (firstCopy) linkFolder(firstCopy, carried);
          else if (carriesGrader) cpSync(grader, carried, { recursive: true });
          renameSync(folder, target);
          if (carriesGrader) firstCopy ??= join(target, "tests/counterfoil");
          return portable.findings;
        } finally {
          removeFolder(staging);
        }
      }),
    finish() {
      if (grader === undefined || graderImage === undefined) return undefined;
      const folder = join(out, ".grader");
      cpSync(grader, join(folder, "counterfoil"), { recursive: true });
      writeFileSync(join(folder, "Dockerfile"), "FROM scratch\nCOPY counterfoil/ /opt/counterfoil/\n");
      const build = `#!/bin/sh\nexec docker build --tag ${commandLine([graderImage])} "$(dirname "$0")"\n`;
      writeFileSync(join(folder, "build.sh"), build, { mode: 0o755 });
      return join(folder, "build.sh");
    },
  };
}

/** Harbor follows no symbolic link out of a task. These are hard links, so that a thousand tasks do not hold a thousand copies. */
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

function settingsOf({ title, category, base, timeout }: RepositoryTask, alias: string, origin: object) {
  return {
    schema_version: "1.4",
    task: { name: `counterfoil/${alias.replace(/\.{2,}/g, ".")}`, description: title },
    metadata: { base_commit: base.commit, ...origin, ...(category && { category }) },
    agent: { timeout_sec: AGENT_SECONDS },
    verifier: { timeout_sec: MOST_STEPS * timeout },
    environment: { workdir: "/app" },
  };
}

async function dockerfile(task: Portable, { image, graderImage }: ImageOptions): Promise<string> {
  const grader = [`COPY --from=${graderImage} /opt/counterfoil/ /opt/counterfoil/`, LINK_GRADER];
  const lines = [
    ...(await toolLines(task, image)),
    ...(graderImage === undefined ? [] : grader),
    ...["WORKDIR /app", "COPY project/ /app/", `RUN ${ONE_COMMIT}`, ...setupLines(task, "/app")],
  ];
  return `${lines.join("\n")}\n`;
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
