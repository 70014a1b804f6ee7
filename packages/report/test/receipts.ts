import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runBreaches, runStatus, writeReceipt } from "@counterfoil/receipts/internal";
import { repoRoot, tempFolder } from "#support";

const base = JSON.parse(readFileSync(join(repoRoot, "conformance/documents/run.v1/pass.json"), "utf8"));

/** Text that would break out of each format if it were not escaped. */
export const HOSTILE = [
  "<script>document.title='owned'</script><img src=x onerror=document.title='owned'>",
  '" autofocus onfocus="document.title=`owned`" x="]]></failure>&amp;',
  "a|b `c` **d** _e_ [f](https://example.com) ![g](x) www.example.com ~~h~~ \\",
  "x\n::error::forged\r\n# heading\n```\n</details>%0A,title=y",
  "\u001b]0;owned\u0007\u001b[2J\u009b\u202e\uffff\u0000",
];

/** A folder of consistent run receipts, in which only `src` is declared unless a run says otherwise. */
export async function receiptsOf(...runs) {
  const out = tempFolder();
  const paths = [];
  for (const { task = "task", changed = ["src/a"], declare = ["src"], output = "" } of runs) {
    const changes = changed.map((path) => ({ ...base.changes[0], path }));
    const draft = {
      ...base,
      task,
      changes,
      scope: { ...base.scope, declare },
      stdout: { ...base.stdout, text: output },
    };
    const findings = runBreaches(draft).map(({ code, path }) => ({
      code,
      severity: "error",
      path,
      message: `${path} is not declared`,
    }));
    const receipt = { ...draft, findings, status: runStatus(draft), detail: `touched ${changed[0]}` };
    paths.push((await writeReceipt(receipt, { out })).path);
  }
  return { out, paths };
}

export const hostileReceipts = () =>
  receiptsOf(...HOSTILE.map((text) => ({ task: text, changed: [text], output: text })));
