import type { Finding } from "@counterfoil/core";
import type { TaskSet } from "@counterfoil/qualify";

export interface ImageOptions {
  /** The image that each Dockerfile starts from. It needs git and glibc. Default: one with the task's tools. */
  image?: string;
  /** The CLI's `dist` folder, which the export then carries. Without it, the image must have `counterfoil` on PATH. */
  grader?: string;
  /** For Harbor: the name of one image that holds the grader for all tasks, in place of a link to it in each. */
  graderImage?: string;
}
export interface Writer {
  /** Returns what the format loses of this task. */
  add(tasks: TaskSet, id: string): Promise<Finding[]>;
  /** Returns the script that builds its images, if there is one. */
  finish(): string | undefined;
  close?(): void;
}
