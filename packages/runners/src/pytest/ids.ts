// An id is pytest's node id as its JUnit XML lets one rebuild it, whichever way the result reached us.
import type { ReportedTest } from "../results.js";

type Case = Omit<ReportedTest, "outcome">;

/** A test case of pytest's XML. `file` is where the function is written, which for an inherited test is not its own. */
export function pytestCase(
  { classname = "", name = "", file }: Record<string, string | undefined>,
  failure?: string,
): Case {
  if (classname === "" && name === "") return { names: [] };
  // A crash of pytest itself is listed like a file that failed to load, under no file.
  if (classname === "") {
    return { file: file ?? name, names: [], group: failure === "collection failure" ? "unloadable" : "ran" };
  }
  if (classname === "pytest" && name === "internal") return { names: ["pytest internal error"], group: "ran" };
  const stated = file?.replace(/\.py$/, "").replaceAll("/", ".");
  const isOwnFile = stated !== undefined && `${classname}.`.startsWith(`${stated}.`);
  const module = isOwnFile ? stated : classname.replace(/(\.[A-Z]\w*)+$/, "");
  const names = [...classname.slice(module.length).split(".").filter(Boolean), name];
  const path = isOwnFile ? file : `${module.replaceAll(".", "/")}.py`;
  return { file: path, names, label: `${path}::${names.join("::")}` };
}

/** Our plugin gives the node id as `label`, and the file that holds the function as `place`. */
export function withPytestId({ place, ...test }: ReportedTest): ReportedTest {
  if (test.group) return { ...test, label: test.label === "" || test.label === "." ? "pytest" : test.label };
  const module = (test.label?.split("::")[0] ?? "").replaceAll("/", ".").replace(/\.py$/, "");
  const classname = [module, ...test.names.slice(0, -1)].join(".");
  return { ...test, label: pytestCase({ classname, name: test.names.at(-1), file: place ?? undefined }).label };
}
