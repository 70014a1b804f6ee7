import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Selection } from "../runner.js";

/** As `cargo metadata` and the build's messages describe one. */
export interface Target {
  name: string;
  kind: string[];
  src_path: string;
}

/** The file that holds a test of this target, and its names within that file. */
export function locate({ src_path }: Target, path: string): { file: string; names: string[] } {
  const names = path.split("::");
  let [file, folder] = [src_path, dirname(src_path)];
  for (let depth = 0, used = 0; ; depth++) {
    if (depth === names.length - 1) return { file, names: names.slice(used) };
    folder = join(folder, (names[depth] ?? "").replace(/^r#/, ""));
    const module = [`${folder}.rs`, join(folder, "mod.rs")].find((each) => each !== src_path && existsSync(each));
    if (module) [file, used] = [module, depth + 1];
  }
}

const FLAGS: Record<string, string> = { test: "--test", bin: "--bin", example: "--example", bench: "--bench" };

/** The flags and name filters that run the selected tests and few others. Undefined if that cannot be said. */
export function narrow(selection: Selection, targets: Target[]): { flags: string[]; filters: string[] } | undefined {
  const [flags, filters] = [new Set<string>(), [] as string[]];
  for (const [file, list] of Object.entries(selection).filter(([path]) => path.endsWith(".rs"))) {
    const owners = ownersOf(file, targets);
    if (owners.length === 0 || list?.some((names) => names.at(-1)?.endsWith("(doctest)"))) return undefined;
    for (const { kind, name, src_path } of owners) {
      const flag = FLAGS[kind[0] ?? ""];
      flags.add(flag ? `${flag}=${name}` : "--lib");
      const module =
        file === src_path
          ? []
          : file
              .slice(dirname(src_path).length + 1)
              .replace(/(\/mod)?\.rs$/, "")
              .split("/");
      filters.push(
        ...(list ?? [[]]).map(
          (names) => [...module, ...names].join("::") + (names.length === 0 && module.length > 0 ? "::" : ""),
        ),
      );
    }
  }
  return { flags: [...flags], filters: filters.includes("") ? [] : filters };
}

function ownersOf(file: string, targets: Target[]): Target[] {
  const tested = targets.filter(({ kind }) => !kind.includes("custom-build"));
  const roots = tested.filter(({ src_path }) => src_path === file);
  if (roots.length > 0) return roots;
  const holders = tested.filter(
    ({ src_path }) => /^(lib|main)\.rs$/.test(basename(src_path)) && file.startsWith(`${dirname(src_path)}/`),
  );
  const nearest = Math.max(...holders.map(({ src_path }) => dirname(src_path).length));
  return holders.filter(({ src_path }) => dirname(src_path).length === nearest);
}
