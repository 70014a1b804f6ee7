import { StringDecoder } from "node:string_decoder";
import type { Report, ReportedTest } from "./model.js";

const MAX_LINE = 65_536;
const POINT = /^( *)(not )?ok(?: +(\d+))?(?: +-)?(?: (.*))?$/s;
const DIRECTIVE = /(?:^|\s)#\s*(?:skip|todo)/i;

/** Reads TAP from a stream that may hold anything else too, keeping only the results. */
export class TapReader {
  readonly #decoder = new StringDecoder();
  /** A group's own line follows its members, which wait here until it names them. */
  readonly #tests: (ReportedTest & { indent: number })[] = [];
  #partial = "";
  #declared = false;
  #planned: number | undefined;
  #seen = 0;
  #bailedOut = false;
  #afterPoint = false;
  #diagnosticsEnd: string | undefined;

  write(chunk: Buffer): void {
    const lines = (this.#partial + this.#decoder.write(chunk)).split("\n");
    this.#partial = lines.pop()?.slice(0, MAX_LINE) ?? "";
    for (const line of lines) this.#read(line.trimEnd());
  }

  /** Undefined if the output was not TAP: a stray "ok" needs a version line or a plan to count. */
  end(): Report | undefined {
    this.#read(this.#partial.trimEnd());
    if (!this.#declared && this.#planned === undefined) return undefined;
    const tests = this.#tests.map(({ indent: _, ...test }) => test);
    if (this.#bailedOut) return { tests, fault: "the TAP output bails out" };
    if (this.#planned === undefined) return { tests, fault: "the TAP output ends without a plan" };
    if (this.#planned === this.#seen) return { tests };
    return { tests, fault: `the TAP output plans ${this.#planned} test(s) but has ${this.#seen}` };
  }

  #read(line: string): void {
    if (this.#diagnosticsEnd !== undefined && /^( |$)/.test(line)) {
      if (line === this.#diagnosticsEnd) this.#diagnosticsEnd = undefined;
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
  }

  #addPoint([, spaces = "", not, number, text = ""]: RegExpExecArray): void {
    const indent = spaces.length;
    if (indent === 0) this.#seen++;
    const directive = text.search(DIRECTIVE);
    const description = (directive < 0 ? text : text.slice(0, directive)).replace(/ # time=.*/, "").trim();
    const name = description.replace(/\\([#\\])/g, "$1") || `test ${number ?? this.#seen}`;
    const members = this.#tests.slice(this.#tests.findLastIndex((test) => test.indent <= indent) + 1);
    for (const member of members) Object.assign(member, { indent, names: [name, ...member.names] });
    const outcome = directive >= 0 ? "skipped" : not ? "failed" : "passed";
    if (members.length === 0) this.#tests.push({ indent, names: [name], outcome });
    else if (outcome === "failed" && members.every((member) => member.outcome !== "failed")) {
      this.#tests.push({ indent, names: [name], outcome, group: "ran" });
    }
  }
}
