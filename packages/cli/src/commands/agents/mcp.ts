import { defineCommand, EXIT } from "../../frame/command.js";

export default defineCommand({
  flags: {
    root: { value: "DIR", help: "The only folder that the tools may read (default: the current one)" },
    "allow-run": { help: "Add check_change and list_tests_reaching, which run the project's tests" },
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
