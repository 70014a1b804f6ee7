import { readdirSync, readFileSync } from "node:fs";
import { closestName, UsageError } from "@counterfoil/core/internal";

const SUFFIX = ".schema.json";
const folder = () => new URL("../assets/generated/schemas/", import.meta.url);
const unversioned = (name: string) => name.replace(/\.v\d+$/, "");

/** The shipped JSON Schemas, such as `run.v1`. */
export function schemaNames(): string[] {
  return readdirSync(folder())
    .map((file) => file.slice(0, -SUFFIX.length))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

/** The text of a schema. `run.v1` may be written `counterfoil.run.v1`; plain `run` is its newest version. */
export function schemaText(name: string): string {
  const names = schemaNames();
  const wanted = name.replace(/^counterfoil\./, "").replace(SUFFIX, "");
  const found = names.findLast((each) => each === wanted || unversioned(each) === wanted);
  if (found) return readFileSync(new URL(found + SUFFIX, folder()), "utf8");
  const near = closestName(unversioned(wanted), names.map(unversioned));
  const advice = near ? `did you mean ${near}?` : `there are ${names.join(", ")}`;
  throw new UsageError("unknown_schema", `there is no schema "${name}"; ${advice}`);
}
