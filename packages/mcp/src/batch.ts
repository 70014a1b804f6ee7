/** The one version of the protocol that has JSON-RPC's batches. */
export const VERSION_WITH_BATCHES = "2025-03-26";

/** The answers to one array of messages. They go out together, once the last is known. */
export class Batch {
  readonly answers: object[] = [];
  /** The ids of the requests that have no answer yet. */
  readonly waiting: unknown[] = [];
  /** While its messages are still being handed on, more may come to wait. */
  isRead = false;

  get isComplete(): boolean {
    return this.isRead && this.waiting.length === 0;
  }

  /** Takes the answer to a request of this batch, or none if it was cancelled. False if it is not one of them. */
  settle(id: unknown, answer: object | undefined): boolean {
    const place = this.waiting.indexOf(id);
    if (place < 0) return false;
    this.waiting.splice(place, 1);
    if (answer) this.answers.push(answer);
    return true;
  }
}
