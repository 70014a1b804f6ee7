import type { Readable, Writable } from "node:stream";
import { decodeText, isJsonObject, parseJson } from "@counterfoil/core/internal";
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import { Batch, VERSION_WITH_BATCHES } from "./batch.js";

const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
const LINE_FEED = 10;

/**
 * One JSON-RPC message a line. The SDK's own stdio transport leaves a malformed line unanswered, closes on a long one,
 * and drops the answers that are still due when the input ends.
 */
export class LineTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  /** Settles once nothing more will be asked or answered. */
  readonly finished: Promise<void>;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #unanswered = new Set<unknown>();
  readonly #batches = new Set<Batch>();
  /** The version that the client asked for. The server agrees to each one that it knows. */
  #version: unknown;
  #finish = () => {};
  #ended = false;
  #line: Buffer[] = [];
  #lineBytes = 0;

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
    this.finished = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  async start(): Promise<void> {
    this.#output.on("error", this.#finish);
    this.#input.on("error", this.#finish);
    this.#input.on("data", (chunk: Buffer) => this.#read(chunk));
    this.#input.on("end", () => {
      this.#endLine();
      this.#ended = true;
      this.#flush();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message) this.#write(message);
    else this.#settle(message.id, message);
  }

  async close(): Promise<void> {
    this.#input.destroy();
    this.#finish();
    this.onclose?.();
  }

  #read(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const feed = chunk.indexOf(LINE_FEED, start);
      const end = feed < 0 ? chunk.length : feed + 1;
      this.#lineBytes += end - start;
      if (this.#lineBytes <= MAX_MESSAGE_BYTES) this.#line.push(chunk.subarray(start, end));
      if (feed >= 0) this.#endLine();
      start = end;
    }
  }

  #endLine(): void {
    const [text, isTooLong] = [decodeText(Buffer.concat(this.#line)), this.#lineBytes > MAX_MESSAGE_BYTES];
    [this.#line, this.#lineBytes] = [[], 0];
    if (isTooLong)
      this.#write(refusal(null, ProtocolErrorCode.InvalidRequest, `a message is at most ${MAX_MESSAGE_BYTES} bytes`));
    else if (text.trim() !== "") this.#receive(text);
  }

  #receive(text: string): void {
    const parsed = parseJson(text);
    if (!parsed.ok) this.#write(refusal(null, ProtocolErrorCode.ParseError, parsed.findings[0]?.message));
    else if (Array.isArray(parsed.value) && parsed.value.length > 0 && this.#version === VERSION_WITH_BATCHES) {
      const batch = new Batch();
      this.#batches.add(batch);
      for (const value of parsed.value) this.#handOn(value, batch);
      batch.isRead = true;
      this.#flush();
    } else this.#handOn(parsed.value);
  }

  #handOn(value: unknown, batch?: Batch): void {
    const message = asMessage(value);
    const call = message && "method" in message ? message : undefined;
    if (!message || (batch && call?.method === "initialize")) {
      const cause = message
        ? "initialize cannot be in a batch"
        : 'a request is one object with "jsonrpc": "2.0" and a method';
      const answer = refusal(isJsonObject(value) ? value.id : null, ProtocolErrorCode.InvalidRequest, cause);
      if (batch) batch.answers.push(answer);
      else this.#write(answer);
      return;
    }
    if (call && "id" in call && call.method !== "subscriptions/listen") {
      this.#unanswered.add(call.id);
      batch?.waiting.push(call.id);
    }
    if (call?.method === "initialize") this.#version = call.params?.protocolVersion;
    if (call?.method === "notifications/cancelled") this.#settle(call.params?.requestId);
    this.onmessage?.(message);
  }

  #write(message: object): void {
    this.#output.write(`${JSON.stringify(message)}\n`);
  }

  /** A cancelled request has no answer. */
  #settle(id: unknown, answer?: object): void {
    const isBatched = [...this.#batches].some((batch) => batch.settle(id, answer));
    if (answer && !isBatched) this.#write(answer);
    this.#unanswered.delete(id);
    this.#flush();
  }

  #flush(): void {
    for (const batch of this.#batches) {
      if (!batch.isComplete) continue;
      this.#batches.delete(batch);
      if (batch.answers.length > 0) this.#write(batch.answers);
    }
    if (this.#ended && this.#unanswered.size === 0 && this.#batches.size === 0) this.#finish();
  }
}

function refusal(id: unknown, code: number, message: string | undefined): object {
  return { jsonrpc: "2.0", id: typeof id === "string" || typeof id === "number" ? id : null, error: { code, message } };
}

function asMessage(value: unknown): JSONRPCMessage | undefined {
  try {
    return parseJSONRPCMessage(value);
  } catch {
    return undefined;
  }
}
