import { statSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { type Failure, toFailure } from "@counterfoil/assurance/internal";
import { CounterfoilError, isCounterfoilError, isJsonObject, realLocation } from "@counterfoil/core/internal";
import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../package.json";
import { LineTransport } from "./line-transport.js";
import { asText, Pages } from "./pages.js";
import { RECORD_TOOLS } from "./record-tools.js";
import { SPEC_TOOLS } from "./spec-tools.js";
import { callTool, describeTool, type Tool } from "./tool.js";

export interface ServeOptions {
  /** The only folder that tools may read. */
  root: string;
  /** Adds `check_change` and `list_tests_reaching`, which run the project's tests. */
  allowRun?: boolean;
  input: Readable;
  output: Writable;
}

const READ_ONLY_TOOLS = [...SPEC_TOOLS, ...RECORD_TOOLS];

/** Serves MCP, one message a line, until the input ends and every request has its answer. */
export async function serveMcp({ root, input, output, allowRun }: ServeOptions): Promise<void> {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CounterfoilError("file_not_found", `the root ${root} is not a folder`);
  }
  const transport = new LineTransport(input, output);
  const tools = allowRun
    ? [...READ_ONLY_TOOLS, ...(await import("./running-tools.js")).RUNNING_TOOLS]
    : READ_ONLY_TOOLS;
  const pages = new Pages();
  const connection = serveStdio(() => createServer(realLocation(root), tools, pages), { transport });
  await transport.finished;
  await connection.close();
}

/** The SDK's low-level server, because its high-level one would answer a bad argument in prose, with no code. */
function createServer(root: string, tools: Tool[], pages: Pages): Server {
  const server = new Server({ name: "counterfoil", version }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: tools.map(describeTool) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const tool = tools.find((each) => each.name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.MethodNotFound, `there is no tool named ${params.name}`);
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const tell = (message: string) => {
      const note = { method: "notifications/progress", params: { progressToken, progress: ++progress, message } };
      // A client that has gone hears of nothing more.
      if (progressToken !== undefined) mcpReq.notify(note).catch(() => {});
    };
    const args = params.arguments ?? {};
    const result = await resultOf(async () =>
      args.cursor
        ? pages.at(args.cursor)
        : pages.first(await callTool(tool, args, root, { signal: mcpReq.signal, tell })),
    );
    const failed = isJsonObject(result) && result.ok === false;
    return { content: [{ type: "text", text: asText(result) }], ...(failed && { isError: true }) };
  });
  return server;
}

async function resultOf(call: () => Promise<unknown>): Promise<unknown> {
  try {
    return await call();
  } catch (error) {
    const unforeseen: Failure = { ok: false, code: "internal_error", message: String(error) };
    return isCounterfoilError(error) ? toFailure(error) : unforeseen;
  }
}
