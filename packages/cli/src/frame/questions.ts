import { createInterface } from "node:readline";
import { CounterfoilError } from "@counterfoil/core";

/** Lends `work` a way to ask on the terminal. Ctrl-C or Ctrl-D throws `interrupted`, with `unanswered` as its message. */
export async function withQuestions<T>(
  unanswered: string,
  work: (ask: (question: string) => Promise<string>) => Promise<T>,
): Promise<T> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const lines = terminal[Symbol.asyncIterator]();
  terminal.on("SIGINT", () => process.kill(process.pid, "SIGINT") && terminal.close());
  try {
    return await work(async (question) => {
      terminal.setPrompt(`${question} `);
      terminal.prompt();
      const { done, value } = await lines.next();
      if (done) throw new CounterfoilError("interrupted", unanswered);
      return value.trim();
    });
  } finally {
    terminal.close();
  }
}

export const isYes = (answer: string) => /^y(es)?$/i.test(answer);
