// The tools that a task's image needs. Each image starts from Node's, since the grader runs on it.
import { commandLine, decodeText, isJsonObject, parseJson } from "@counterfoil/core/internal";
import type { Portable } from "@counterfoil/qualify/internal";

const NODE_IMAGE = "node:22-bookworm";
export const LINK_GRADER = "RUN ln -s /opt/counterfoil/bin/counterfoil.js /usr/local/bin/counterfoil";

interface Tool {
  /** Matches a shell line that needs it. */
  used: RegExp;
  /** Lines of a Dockerfile. `version` is the one that package.json asks for. */
  lines(version: (name: string) => string | undefined): string[];
}

const program = (names: string) => new RegExp(`(?<![\\w.-])(${names})(?![\\w./-])`);
const pip = (name: string, version: string): Tool => ({
  used: program(name),
  lines: () => [
    `RUN python3 -m venv /opt/${name} && /opt/${name}/bin/pip install ${name}==${version} && ln -s /opt/${name}/bin/${name} /usr/local/bin/`,
  ],
});
const npm = (name: string, otherwise: string): Tool => ({
  used: program(name),
  lines: (version) => [`RUN npm install --global ${name}@${version(name) ?? otherwise}`],
});
const debian = (names: string, packages: string): Tool => ({
  used: program(names),
  lines: () => [`RUN apt-get update && apt-get install -y --no-install-recommends ${packages}`],
});

/** Node's image already has git, make, a C compiler, Perl, npm and Yarn 1. */
const TOOLS: Tool[] = [
  {
    used: program("python[\\d.]*|pytest|pip3?|tox|nox|uvx?|poetry|hatch|pdm"),
    lines: () => ["COPY --from=python:3.12-bookworm /usr/local/ /usr/local/", "RUN ldconfig"],
  },
  ...Object.entries({
    uv: "0.9.5",
    poetry: "2.2.1",
    tox: "4.30.3",
    nox: "2025.5.1",
    hatch: "1.14.1",
    pdm: "2.25.9",
  }).map(([name, version]) => pip(name, version)),
  npm("pnpm", "10"),
  npm("bun", "1"),
  npm("deno", "2"),
  {
    used: program("yarn"),
    lines: (version) =>
      /^[2-9]/.test(version("yarn") ?? "") ? ["RUN rm -f /usr/local/bin/yarn* && corepack enable yarn"] : [],
  },
  {
    used: program("go(?= +(test|build|run|vet|generate|mod|install))|gotestsum"),
    lines: () => [
      "COPY --from=golang:1-bookworm /usr/local/go/ /usr/local/go/",
      "ENV PATH=/usr/local/go/bin:/root/go/bin:$PATH",
    ],
  },
  {
    used: program("cargo|rustc"),
    lines: () => [
      "COPY --from=rust:1-bookworm /usr/local/cargo/ /usr/local/cargo/",
      "COPY --from=rust:1-bookworm /usr/local/rustup/ /usr/local/rustup/",
      "ENV RUSTUP_HOME=/usr/local/rustup CARGO_HOME=/usr/local/cargo PATH=/usr/local/cargo/bin:$PATH",
    ],
  },
  {
    used: program("java|mvnw?|gradlew?"),
    lines: () => [
      "COPY --from=eclipse-temurin:21-jammy /opt/java/openjdk/ /opt/java/openjdk/",
      "ENV JAVA_HOME=/opt/java/openjdk PATH=/opt/java/openjdk/bin:$PATH",
    ],
  },
  {
    used: program("mvn"),
    lines: () => [
      "COPY --from=maven:3-eclipse-temurin-21 /usr/share/maven/ /opt/maven/",
      "ENV PATH=/opt/maven/bin:$PATH",
    ],
  },
  {
    used: program("gradle"),
    lines: () => ["COPY --from=gradle:8-jdk21 /opt/gradle/ /opt/gradle/", "ENV PATH=/opt/gradle/bin:$PATH"],
  },
  debian("ruby|bundle|rake|rspec", "ruby-full ruby-bundler"),
  debian("php|composer|phpunit", "php-cli php-xml php-mbstring composer"),
  debian("cmake|ctest", "cmake"),
  debian("bats", "bats"),
];
const PYTEST = "RUN pip install pytest==8.4.2";

/** The first lines of a task's Dockerfile. An image that the user names gets only Node. */
export async function toolLines(
  { manifest, base, install, setup }: Portable,
  image: string | undefined,
): Promise<string[]> {
  if (image !== undefined)
    return [`FROM ${image}`, `COPY --from=${NODE_IMAGE} /usr/local/bin/node /usr/local/bin/node`];
  const parsed = parseJson((await base.read("package.json")) ?? new Uint8Array());
  const { scripts, packageManager } =
    parsed.ok && isJsonObject(parsed.value) ? parsed.value : ({} as Record<string, unknown>);
  const direct = [commandLine(manifest.command), install, setup].join("\n");
  const texts = [direct];
  for (const path of manifest.runner_files) texts.push(decodeText((await base.read(path)) ?? new Uint8Array()));
  // A package's script may start another, and each has scripts that go before and after it.
  const waiting = new Map(Object.entries(isJsonObject(scripts) ? scripts : {}));
  for (const text of texts) {
    for (const [name, line] of waiting) {
      if (!text.split(/[\s"';&|]+/).some((word) => [word, `pre${word}`, `post${word}`].includes(name))) continue;
      waiting.delete(name);
      texts.push(String(line));
    }
  }
  const all = texts.join("\n");
  const version = (name: string) => new RegExp(`^${name}@(\\d[\\w.-]*)`).exec(String(packageManager))?.[1];
  const lacksPytest = program("pytest").test(all) && !/\b(install|sync|tox|nox)\b/.test(direct);
  return [
    `FROM ${NODE_IMAGE}`,
    ...TOOLS.flatMap(({ used, lines }) => (used.test(all) ? lines(version) : [])),
    ...(lacksPytest ? [PYTEST] : []),
  ];
}

/** The lines that install the project's packages, in the folder `dir`, which is the current one. */
export function setupLines({ install, setup }: Portable, dir: string): string[] {
  const python = /^(uv|poetry) /.test(install ?? "");
  return [
    ...(python ? [`ENV POETRY_VIRTUALENVS_IN_PROJECT=true PATH=${JSON.stringify(`${dir}/.venv/bin:$PATH`)}`] : []),
    ...[install, setup].flatMap((line) => (line ? `RUN ${JSON.stringify(["sh", "-c", line])}` : [])),
  ];
}
