// Generated from schemas/ by scripts/generate.mjs. Do not edit.
import type { Schema } from "../shape.js";
import validate from "./validators/codevetter-corpus.v1.js";

export const codevetterCorpusSchema = validate as Schema<CodevetterCorpus>;

/**
 * The index of a CodeVetter corpus, corpus.json. Its paths start at the corpus.
 */
export interface CodevetterCorpus {
  /**
   * Names this format.
   */
  schema_version: "codevetter.agent-task-corpus.v1";
  /**
   * The corpus's name.
   */
  corpus_id: string;
  /**
   * Three numbers, joined by dots.
   */
  version: string;
  /**
   * Sorted by id. CodeVetter itself reads at most 50.
   *
   * Items: One task.
   */
  tasks: {
    /**
     * The task's id.
     */
    task_id: string;
    manifest: PinnedFile;
    qualification?: PinnedFile1;
  }[];
}
/**
 * Its manifest.
 */
export interface PinnedFile {
  /**
   * Where it is.
   */
  path: string;
  /**
   * SHA-256 of its bytes.
   */
  sha256: string;
}
/**
 * The receipt that qualified it.
 */
export interface PinnedFile1 {
  /**
   * Where it is.
   */
  path: string;
  /**
   * SHA-256 of its bytes.
   */
  sha256: string;
}
