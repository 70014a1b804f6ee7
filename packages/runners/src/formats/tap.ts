import { StringDecoder } from "node:string_decoder";
import type { ReportedTest, RunnerReport } from "../results.js";
import { byComments, type Comment } from "../tape/comments.js";

const MAX_LINE = 65_536;
const MAX_DIAGNOSTICS = 1000;
const POINT = /^( *)(not )?ok(?: +(\d+))?(?: +-)?(?: (.*))?$/s;
/** A word that merely begins like a directive, as `#todo-list` does, is part of the name. */
const DIRECTIVE = /(?:^|\s)#\s*(?:skip(?:ped|ping)?|todo)(?:[:!]?\s|[:!]?$)/i;
/** `prove -v` announces each file, and ends it with a verdict of its own. */
const ANNOUNCED_FILE = /^(?:\[[\d:]+\] )?(\S+) \.{2,}$/;

/** Reads TAP from a stream that may hold anything else too, keeping only the results. */
export class TapReader {
  readonly #decoder = new StringDecoder();
  /** A group's own line follows its members, which wait here until it names them. */
  readonly #tests: (ReportedTest & { indent: number })[] = [];
  readonly #comments: Comment[] = [];
  #partial = "";
  #file: string | undefined;
  #declared = false;
  #planned: number | undefined;
  #seen = 0;
  #numbered = 0;
  #bailedOut = false;
  #nests = false;
  #afterPoint = false;
  #diagnosticsEnd: string | undefined;

  write(chunk: Buffer): void {
    const lines = (this.#partial + this.#decoder.write(chunk)).split("\n");
    this.#partial = lines.pop()?.slice(0, MAX_LINE) ?? "";
    for (const line of lines) this.#read(line.trimEnd());
  }

  /** Undefined if the output was not TAP, which needs a version line or a plan that matches its test points. */
  end(): RunnerReport | undefined {
    this.#read(this.#partial.trimEnd());
    const isPlanned = this.#seen > 0 && (this.#planned === this.#seen || (this.#planned && this.#numbered > 0));
    if (!this.#declared && !isPlanned) return undefined;
    const points = this.#tests.map(({ indent: _, ...test }) => test);
    const named = this.#declared && !this.#nests ? byComments(points, this.#comments) : undefined;
    const report = { tests: named ?? points };
    if (this.#bailedOut) return { ...report, fault: "the TAP output bails out" };
    if (this.#planned === undefined) return { ...report, fault: "the TAP output ends without a plan" };
    if (this.#planned === this.#seen) return report;
    return { ...report, fault: `the TAP output plans ${this.#planned} test(s) but has ${this.#seen}` };
  }

  #read(line: string): void {
    if (this.#diagnosticsEnd !== undefined && /^( |$)/.test(line)) {
      if (line === this.#diagnosticsEnd) this.#diagnosticsEnd = undefined;
      else this.#explain(line.trim());
      return;
    }
    this.#diagnosticsEnd = this.#afterPoint && /^ +---$/.test(line) ? line.replace("---", "...") : undefined;
    const point = POINT.exec(line);
    const plan = /^1\.\.(\d+)(\s+#.*)?$/.exec(line);
    this.#afterPoint = point !== null;
    if (point) this.#addPoint(point);
    else if (plan) this.#planned = (this.#planned ?? 0) + Number(plan[1]);
    else if (/^TAP version \d+$/.test(line)) this.#declared = true;
    else if (/^\s*Bail out!/.test(line)) this.#bailedOut = true;
    else if (line.startsWith("# ")) this.#comments.push({ text: line.slice(2), before: this.#tests.length });
    else this.#file = ANNOUNCED_FILE.exec(line)?.[1] ?? this.#file;
  }

  #explain(line: string): void {
    const test = this.#tests.at(-1);
    if (test?.outcome !== "failed" || (test.message?.length ?? 0) > MAX_DIAGNOSTICS) return;
    test.message = test.message ? `${test.message}\n${line}` : line;
  }

  #addPoint([, spaces = "", not, number, text = ""]: RegExpExecArray): void {
    const indent = spaces.length;
    // Among numbered points, a passing one with no number is a harness's verdict, or a test's own output.
    if (!not && number === undefined && this.#numbered > 0 && (this.#file || text === "")) return;
    if (this.#file && !not && /^\s*m?s\b/.test(text)) return;
    if (indent === 0) this.#seen++;
    else this.#nests = true;
    if (number !== undefined && indent === 0) this.#numbered++;
    const directive = text.search(DIRECTIVE);
    const description = (directive < 0 ? text : text.slice(0, directive)).replace(/ # time=.*/, "").trim();
    const name = description.replace(/\\([#\\])/g, "$1") || `test ${number ?? this.#seen}`;
    const members = this.#tests.slice(this.#tests.findLastIndex((test) => test.indent <= indent) + 1);
    for (const member of members) Object.assign(member, { indent, names: [name, ...member.names] });
    const outcome = directive >= 0 ? "skipped" : not ? "failed" : "passed";
    const test = { indent, outcome, ...(this.#file && { file: this.#file }) } as const;
    if (members.length === 0) this.#tests.push({ ...test, names: [name] });
    else if (outcome === "failed" && members.every((member) => member.outcome !== "failed")) {
      this.#tests.push({ ...test, names: [name], group: "ran" });
    }
  }
}
