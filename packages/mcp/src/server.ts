import { statSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { type Failure, toFailure } from "@counterfoil/assurance";
import { CounterfoilError, isCounterfoilError, isJsonObject, realLocation } from "@counterfoil/core";
import { ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { version } from "../package.json";
import { LineTransport } from "./line-transport.js";
import { RECORD_TOOLS } from "./record-tools.js";
import { SPEC_TOOLS } from "./spec-tools.js";
import { callTool, describeTool, type Tool } from "./tool.js";

export interface ServeOptions {
  /** The only folder that tools may read. */
  root: string;
  /** Adds `check_change`, which runs the project's tests. */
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
  const tools = allowRun ? [...READ_ONLY_TOOLS, (await import("./check-tool.js")).CHECK_TOOL] : READ_ONLY_TOOLS;
  const connection = serveStdio(() => createServer(realLocation(root), tools), { transport });
  await transport.finished;
  await connection.close();
}

/** The SDK's low-level server, because its high-level one would answer a bad argument in prose, with no code. */
function createServer(root: string, tools: Tool[]): Server {
  const server = new Server({ name: "counterfoil", version }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: tools.map(describeTool) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const tool = tools.find((each) => each.name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.MethodNotFound, `there is no tool named ${params.name}`);
    const result = await resultOf(tool, params.arguments ?? {}, root, mcpReq.signal);
    const failed = isJsonObject(result) && result.ok === false;
    return { content: [{ type: "text", text: JSON.stringify(result, null, 2) }], ...(failed && { isError: true }) };
  });
  return server;
}

async function resultOf(
  tool: Tool,
  args: Record<string, unknown>,
  root: string,
  signal: AbortSignal,
): Promise<unknown> {
  try {
    return await callTool(tool, args, root, signal);
  } catch (error) {
    const unforeseen: Failure = { ok: false, code: "internal_error", message: String(error) };
    return isCounterfoilError(error) ? toFailure(error) : unforeseen;
  }
}
