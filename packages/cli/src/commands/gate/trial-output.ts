import { commandLine } from "@counterfoil/core/internal";
import {
  type CheckReceipt,
  needsAttention,
  type ProposalReceipt,
  type WrittenReceipt,
} from "@counterfoil/receipts/internal";
import { openLines, reviewOf, type ShownFinding, verdictLines } from "@counterfoil/report/internal";
import { EXIT, type Outcome } from "../../frame/command.js";

type Tried = CheckReceipt | ProposalReceipt;

/** The flags of a check that `accept` and `replay` need too, so that the commands work as they are printed. */
export interface Carried {
  dir?: string;
  out?: string;
  sign?: string;
  "allow-write"?: string[];
  "allow-services"?: boolean;
  "no-network"?: boolean;
  confine?: boolean;
  unconfined?: boolean;
}

function typed(words: string[], flags: Carried, names: (keyof Carried)[]): string {
  const given = names.flatMap((name) =>
    [flags[name] || []].flat().flatMap((value) => (value === true ? `--${name}` : [`--${name}`, value])),
  );
  return commandLine(["counterfoil", ...words, ...given]);
}

/** On a terminal, `accept` asks for the reason. */
const acceptCommand = (which: string, flags: Carried) =>
  typed(["accept", which, ...(process.stdout.isTTY ? [] : ["--reason", "This is meant"])], flags, [
    "dir",
    "out",
    "sign",
  ]);

function commandsFor({ id = "", acceptable, replayable }: ShownFinding, flags: Carried): string[] {
  const replay = typed(["replay", id], flags, [
    "dir",
    "out",
    "allow-write",
    "allow-services",
    "no-network",
    "confine",
    "unconfined",
  ]);
  return [...(replayable ? [`replay: ${replay}`] : []), ...(acceptable ? [`accept: ${acceptCommand(id, flags)}`] : [])];
}

/** A proposal is tried anew each time, so a flag accepts its findings. */
function flagsFor({ findings, extensions }: Tried, { id, acceptable }: ShownFinding): string[] {
  const own = extensions?.causes?.find((cause) => cause.id === id)?.findings.flatMap((at) => findings[at] ?? []) ?? [];
  const patterns = new Set(own.map(({ code, path }) => (path ? `${code}:${path}` : code)));
  return acceptable ? [`accept: add ${commandLine([...patterns].flatMap((pattern) => ["--accept", pattern]))}`] : [];
}

/** Tells a newcomer what the heading means, and where to read about the first finding that matters. */
function pointerToHelp(receipt: Tried, flags: Carried | undefined): string[] {
  const open = reviewOf(receipt).findings.filter(needsAttention);
  if (!open[0]) return [];
  const areSeveral = open.filter(({ acceptable }) => acceptable).length > 1;
  const isOnlyStrict = open.every(({ id }) => receipt.extensions?.causes?.find((each) => each.id === id)?.only_strict);
  const meaning =
    receipt.status !== "fail"
      ? "REVIEW passes, but a person should read the warnings; --strict fails on them"
      : isOnlyStrict &&
        "this would be a REVIEW, but the check is strict: it fails until each finding is mended or accepted";
  return [
    ...(meaning ? [meaning] : []),
    ...(flags && areSeveral ? [`accept all: ${acceptCommand("--all", flags)}`] : []),
    `help: counterfoil explain ${open[0].code}`,
  ];
}

/** `flags` are those of a check, and absent for a proposal. A repeat leaves out what needs nobody. */
export function trialOutcome(
  { receipt, path }: WrittenReceipt<Tried>,
  { flags, closing = [], isRepeat }: { flags?: Carried; closing?: string[]; isRepeat?: boolean },
): Outcome {
  const toType = (finding: ShownFinding) => (flags ? commandsFor(finding, flags) : flagsFor(receipt, finding));
  const lines = (isRepeat ? openLines : verdictLines)(receipt, toType);
  return {
    exit: receipt.status === "fail" ? EXIT.fail : EXIT.ok,
    json: receipt,
    stdout: [...lines, ...pointerToHelp(receipt, flags), ...closing, `receipt written to ${path}`],
  };
}
