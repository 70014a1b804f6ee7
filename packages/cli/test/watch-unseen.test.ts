import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { cliPath, commit, counterfoil, sh, tempFolder, tempRepo, UNPRIVILEGED } from "#support";

function findings(cwd, flags, script) {
  const [program, ...args] = [...UNPRIVILEGED, process.execPath, cliPath, "run", "--json", "--out", tempFolder()];
  const { stdout } = spawnSync(program, [...args, ...flags, "--", "sh", "-c", script], { cwd, encoding: "utf8" });
  return JSON.parse(stdout).findings.map(({ severity, code, path }) => `${severity} ${code} ${path}`);
}

const UNREAD = "error path_unreadable locked";
const edit = (mode) => `chmod 700 locked; echo 2 > locked/in/f; chmod ${mode} locked`;

it.each([
  ["000", ["--deny", "locked"], edit("000"), [UNREAD]],
  ["000", ["--deny", "**/f"], edit("000"), [UNREAD]],
  ["000", ["--declare", "other"], edit("000"), [UNREAD]],
  ["400", ["--deny", "locked/in/f"], edit("400"), [UNREAD]],
  ["755", ["--deny", "locked/in/f"], edit("000"), [UNREAD]],
  ["000", ["--deny", "locked/in/f"], edit("755"), [UNREAD]],
  ["100", ["--deny", "locked/in/f"], "echo 2 > locked/in/f", [UNREAD]],
  ["000", ["--declare", "locked"], edit("000"), []],
  ["000", ["--deny", "other"], edit("000"), []],
  ["000", ["--declare", "other", "--ignore", "locked"], edit("000"), []],
  ["000", ["--declare", "other"], "touch other", []],
  ["400", ["--declare", "other"], "touch other", []],
])("judges a folder of mode %s under %j after: %s", (mode, flags, script, expected) => {
  const dir = tempFolder({ "locked/in/f": "1", "locked/g": "" });
  sh(dir, `chmod ${mode} locked`);
  expect(findings(dir, flags, script)).toEqual(expected);
});

it("warns of a write through a hard link, unless every name is in sight", () => {
  const dir = tempFolder({ a: "1", b: "1" });
  sh(dir, `ln a ${tempFolder()}/a; ln b c`);
  expect(findings(dir, ["--declare", "**"], "echo 2 > a; echo 2 > b")).toEqual(["warning hard_link_changed a"]);
  expect(findings(dir, ["--declare", "**"], "echo 3 > a; rm a b")).toEqual(["warning hard_link_changed a"]);
});

it("says that the rules further up were not applied", () => {
  const dir = tempRepo({ "app/a": "", "counterfoil.json": '{"deny": [".github"]}' });
  expect(findings(dir, ["--dir", "app"], "true")).toEqual(["warning rules_not_applied ../counterfoil.json"]);
});

it("goes stale with a tracked file that a .gitignore names", () => {
  const cwd = tempRepo({ "dist/app": "1" });
  commit(cwd, { ".gitignore": "dist" });
  counterfoil(["run", "--declare", "", "--", "true"], { cwd });
  const verify = () => counterfoil(["verify", "receipts", "--against", "."], { cwd }).status;
  expect(verify()).toBe(0);
  sh(cwd, "echo 2 > dist/app");
  expect(verify()).toBe(3);
});
