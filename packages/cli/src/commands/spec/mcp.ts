import { defineCommand, EXIT } from "../../frame/command.js";

export default defineCommand({
  flags: {
    root: { value: "DIR", help: "The only folder that the tools may read (default: the current one)" },
    "allow-run": { help: "Add the check_change tool, which runs the project's tests" },
  },
  example: "mcp --root .",
  errorExits: { noVerdict: EXIT.fail },
  async run({ flags }) {
    const { serveMcp } = await import("@counterfoil/mcp");
    await serveMcp({
      root: flags.root ?? ".",
      allowRun: flags["allow-run"],
      input: process.stdin,
      output: process.stdout,
    });
    return { exit: EXIT.ok, json: undefined };
  },
});
