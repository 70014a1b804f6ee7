import type { Finding } from "@counterfoil/core";
import type { Trial } from "./evidence/evidence.js";
import { gatherChange } from "./evidence/gather.js";
import { masksFor } from "./masks.js";
import { finding, nominees } from "./reading/special-cased/index.js";

export interface Suspects {
  /** The new branches that may be special cases. One `isClose` if it gives what a test expects, or picks out its data. */
  branches: (Finding & { isClose: boolean })[];
  isTest(path: string): boolean;
  /** Redacts a text that may quote the change. */
  mask(text: string): string;
}

/** What reading a change leaves for running to decide. It runs nothing. */
export async function suspectsIn(trial: Omit<Trial, "command">): Promise<Suspects> {
  const change = await gatherChange(trial);
  const { code: mask } = masksFor(change);
  const branches = (await nominees(change.text)).map(({ file, node, isClose }) => {
    const found = finding(file, node, "makes an exception for a test's input");
    return { ...found, message: mask(found.message), isClose };
  });
  return { branches, isTest: change.isTest, mask };
}
