import type { Readable, Writable } from "node:stream";
import { decodeText, isJsonObject, parseJson } from "@counterfoil/core";
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type Transport,
} from "@modelcontextprotocol/server";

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
      this.#settle(undefined);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#write(message);
    if (!("method" in message)) this.#settle(message.id);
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
      this.#refuse(null, ProtocolErrorCode.InvalidRequest, `a message is at most ${MAX_MESSAGE_BYTES} bytes`);
    else if (text.trim() !== "") this.#receive(text);
  }

  #receive(text: string): void {
    const parsed = parseJson(text);
    if (!parsed.ok) {
      this.#refuse(null, ProtocolErrorCode.ParseError, parsed.findings[0]?.message);
      return;
    }
    const message = asMessage(parsed.value);
    if (!message) {
      const id = isJsonObject(parsed.value) ? parsed.value.id : null;
      this.#refuse(id, ProtocolErrorCode.InvalidRequest, 'a request is one object with "jsonrpc": "2.0" and a method');
      return;
    }
    if ("method" in message && "id" in message && message.method !== "subscriptions/listen")
      this.#unanswered.add(message.id);
    if ("method" in message && message.method === "notifications/cancelled") this.#settle(message.params?.requestId);
    this.onmessage?.(message);
  }

  #refuse(id: unknown, code: number, message: string | undefined): void {
    this.#write({
      jsonrpc: "2.0",
      id: typeof id === "string" || typeof id === "number" ? id : null,
      error: { code, message },
    });
  }

  #write(message: object): void {
    this.#output.write(`${JSON.stringify(message)}\n`);
  }

  #settle(id: unknown): void {
    this.#unanswered.delete(id);
    if (this.#ended && this.#unanswered.size === 0) this.#finish();
  }
}

function asMessage(value: unknown): JSONRPCMessage | undefined {
  try {
    return parseJSONRPCMessage(value);
  } catch {
    return undefined;
  }
}
