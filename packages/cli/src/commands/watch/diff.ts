import { printable } from "@counterfoil/core/internal";
import { diffReceipt, type FileDiff } from "@counterfoil/run/internal";
import { defineCommand, EXIT } from "../../frame/command.js";
import { findingLine } from "../../frame/output.js";
import { REDACT_FLAG } from "./watch-flags.js";

export default defineCommand({
  operands: ["RECEIPT", "PATH?"],
  flags: REDACT_FLAG,
  example: "diff receipts/20260908T121251Z-4f2c9a1b.json app/payments.py",
  run({ flags, operands: [receipt, path] }) {
    const result = diffReceipt(receipt, { path, redact: flags.redact });
    return {
      exit: result.ok ? EXIT.ok : EXIT.fail,
      json: result,
      document: result.files
        .flatMap(fileLines)
        .map((line) => `${line}\n`)
        .join(""),
      stderr: result.findings.map((finding) => findingLine(finding)),
    };
  },
});

function fileLines({ path, from = path, before, after, lines, note }: FileDiff): string[] {
  const [earlier, later] = [before, after].map((entry) => (entry ? `${entry.type} ${entry.mode}` : "nothing"));
  const heading = [
    `--- ${before ? `a/${from}` : "/dev/null"}`,
    `+++ ${after ? `b/${path}` : "/dev/null"}`,
    ...(earlier === later || (lines.length > 0 && !(before && after)) ? [] : [`(was ${earlier}, is ${later})`]),
    ...(note ? [`(${note})`] : []),
  ];
  return [...heading.map(printable), ...lines.map((line) => line.split("\t").map(printable).join("\t"))];
}
