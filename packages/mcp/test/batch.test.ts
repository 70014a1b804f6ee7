import { expect, it } from "vitest";
import { counterfoil, tempFolder } from "#support";

const call = (method, id, params) => ({ jsonrpc: "2.0", id, method, params });

function answers(protocolVersion, ...messages) {
  const hello = call("initialize", 0, {
    protocolVersion,
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  });
  const input = [hello, ...messages].map((each) => `${JSON.stringify(each)}\n`).join("");
  const lines = counterfoil(["mcp"], { cwd: tempFolder(), input }).stdout.trim().split("\n");
  return lines.map((line) => JSON.parse(line)).filter(({ id }) => id !== 0);
}

it("answers a batch with one array, and a batch of notifications with nothing", () => {
  const notice = call("notifications/initialized");
  const [batch, ...rest] = answers("2025-03-26", [notice], [call("ping", 1), notice, 7, call("tools/list", "b")]);
  expect(rest).toEqual([]);
  expect(Object.fromEntries(batch.map(({ id, error }) => [id, error?.code ?? "ok"]))).toEqual({
    1: "ok",
    b: "ok",
    null: -32600,
  });
});

it.each([
  ["2025-03-26", []],
  ["2025-06-18", [call("ping", 1)]],
])("under %s, refuses the batch %j", (version, batch) => {
  expect(answers(version, batch)).toMatchObject([{ id: null, error: { code: -32600 } }]);
});
