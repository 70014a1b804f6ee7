import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [workspace, task_id, acceptance_contract_sha256, phase, attempt] = process.argv.slice(2);
const load = (path) => import(`${pathToFileURL(join(workspace, path))}?run=${phase}-${attempt}`);
const check = (id, holds) => ({ id, status: holds ? "pass" : "fail" });
const { limit } = await load("limit.ts");
const results = [check("keeps-zero", limit(0) === 0), check("has-default", limit() === 20)];
const schema_version = "codevetter.agent-task-check-result.v1";
console.log(JSON.stringify({ schema_version, task_id, acceptance_contract_sha256, results }));
