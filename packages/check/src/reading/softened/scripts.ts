import { basename } from "node:path/posix";
import { entriesOf, listOf, parseDocument, valueAt } from "../documents.js";

/** Some shell code that a CI system, a package manager or make runs. */
export interface Script {
  code: string;
  /** Its name, where it is called by one. */
  name?: string;
  /** Why its failure would stop nothing. */
  excuse?: string;
  /** The shell goes on after a command that fails. */
  carriesOn?: boolean;
  /** A pipe fails if any of its commands does, with no `set` to say so. */
  pipefail?: boolean;
}

export const CI_FILE =
  /(^|\/)(\.(github|gitea|forgejo)\/(workflows|actions\/.+)\/[^/]+|\.gitlab-ci|\.gitlab\/.+|\.circleci\/config|\.travis|azure-pipelines|bitbucket-pipelines|\.buildkite\/.+|\.drone|\.woodpecker(\/.+)?)\.ya?ml$/;
const SHELL_FILE =
  /(^|\/)(\.husky\/[\w-]+|\.ci\/[\w.-]+|[\w-]*(ci|test|lint|check|verify)[\w-]*\.sh|scripts?\/(ci|test|lint|check)\w*)$/;
const COMMAND_KEY = /^(run|script|command|commands|bash|uses)$/;

export const holdsScripts = (path: string) =>
  CI_FILE.test(path) ||
  SHELL_FILE.test(path) ||
  /^(package\.json|(GNU)?[mM]akefile|[jJ]ustfile|tox\.ini)$/.test(basename(path));

function excuseOf(job: unknown): string | undefined {
  const isAlways = (key: string) => /^(\$\{\{\s*)?true(\s*\}\})?$/.test(String(valueAt(job, key)));
  const lax = ["continue-on-error", "allow_failure", "continueOnError", "soft_fail"].find(isAlways);
  if (lax) return `has ${lax}`;
  const condition = String(valueAt(job, "if") ?? valueAt(job, "condition") ?? "")
    .replace(/^\$\{\{|\}\}$/g, "")
    .trim();
  const isElsewhere =
    /^[^|]*\b(github\.(event_name|ref|ref_name|actor)|(env|vars|inputs)\.\w+) ==/.test(condition) &&
    !condition.includes("pull_request");
  const never = isElsewhere || /^(false|0)(\s*&&|$)|&&\s*false$/.test(condition);
  if (never) return `runs only if ${condition}`;
  const when = valueAt(job, "when");
  return when === "manual" || when === "never" ? `has when: ${when}` : undefined;
}

const failsPipes = (shell: unknown) => (shell === undefined ? undefined : /^bash$|pipefail/.test(String(shell)));

function ciScripts(value: unknown, inherited: string | undefined, outer: boolean): Script[] {
  if (Array.isArray(value)) return value.flatMap((item) => ciScripts(item, inherited, outer));
  const excuse = inherited ?? excuseOf(value);
  const pipefail = failsPipes(valueAt(value, "defaults", "run", "shell")) ?? outer;
  return entriesOf(value).flatMap(([key, inner]) => {
    if (!COMMAND_KEY.test(key)) return ciScripts(inner, excuse, pipefail);
    return listOf(inner).flatMap((code) => {
      if (typeof code !== "string") return ciScripts(code, excuse, pipefail);
      const options = key === "uses" ? ["command", "args"].map((name) => valueAt(value, "with", name) ?? "") : [];
      return {
        code: [code, ...options].join(" ").replace(/\$\{\{.*?\}\}/g, "$VALUE"),
        excuse,
        pipefail: failsPipes(valueAt(value, "shell")) ?? pipefail,
      };
    });
  });
}

/** A recipe's line or a tox command, where a leading `-` ignores its failure. */
function recipe(line: string, name?: string): Script {
  const [, marks = "", code = ""] = /^\s*([-@+ ]*)(.*)/s.exec(line) ?? [];
  return {
    code: code.replace(/\$\((\w+)\)/g, "$$$1"),
    name,
    excuse: marks.includes("-") ? "starts with -" : undefined,
    carriesOn: true,
  };
}

export function scriptsOf(path: string, text: string): Script[] {
  const name = basename(path);
  if (SHELL_FILE.test(path))
    return [{ code: text, carriesOn: !/^\s*set -\w*e|^#!.* -\w*e/m.test(text) && !path.includes(".husky/") }];
  if (/file$/.test(name)) {
    let target: string | undefined;
    return text
      .replace(/\\\r?\n/g, " ")
      .split(/\r?\n/)
      .flatMap((line) => {
        target = /^([\w.-]+)[^=]*:(?!=)/.exec(line)?.[1] ?? target;
        return /^\s+\S/.test(line) ? recipe(line, target) : [];
      });
  }
  const document = parseDocument(path, text);
  if (name === "package.json") {
    return entriesOf(valueAt(document, "scripts")).map(([name, code]) => ({
      name,
      code: String(code),
      carriesOn: true,
    }));
  }
  // Of these systems, only GitLab and CircleCI start their shell with pipefail.
  if (name !== "tox.ini") return ciScripts(document, undefined, /\.(gitlab|circleci)/.test(path));
  return entriesOf(document).flatMap(([, section]) =>
    String(valueAt(section, "commands") ?? "")
      .split(", ")
      .map((line) => recipe(line)),
  );
}
