import { readBounded } from "@counterfoil/core/internal";
import { AGENTS, answerHook } from "@counterfoil/hooks/internal";
import { oneOf } from "../../frame/arguments.js";
import { defineCommand, EXIT } from "../../frame/command.js";

const MAX_EVENT_BYTES = 256 * 1024 * 1024;

export default defineCommand({
  operands: ["AGENT"],
  flags: { dir: { value: "DIR", help: "The folder to watch (default: the project that the event is about)" } },
  example: "hook claude < event.json",
  // To an agent, 2 means "blocked", and to Gemini CLI so does anything higher.
  errorExits: { usage: EXIT.fail, noVerdict: EXIT.fail },
  async run({ flags: { dir }, operands: [name] }) {
    const agent = oneOf("AGENT", name, AGENTS);
    const { reply, skipped } = await answerHook(agent, readBounded(0, MAX_EVENT_BYTES), { dir, self: process.argv[1] });
    return {
      exit: EXIT.ok,
      json: reply ?? {},
      document: reply && `${JSON.stringify(reply)}\n`,
      stderr:
        skipped === "malformed" ? ["counterfoil hook: the event is not a JSON object, and was skipped"] : undefined,
    };
  },
});
