// How the engine has calls recorded, and made again with other arguments. `Orders` are the third line of the switch's
// state, and each `CallLine` follows `@ ` in its log. calls.ts and counterfoil_calls.py both speak this.

export type Key = string | number;

/** A value of either language. A bare number is any finite one in JavaScript, and an `int` in Python. */
export type Value = null | boolean | number | string | Compound;

/**
 * - `text`: a `float`, `bytes`, or an `atom`, which is the source that makes it, such as a date's.
 * - `items`: a `list`, `tuple`, `set` or `iterator`.
 * - `entries`: a `call`, `dict` or `map`, or the public parts of an `object`, whose `text` is how it prints.
 * - `cut` stands for what was too large to describe, and `anything` for an object that equals values that differ.
 */
export interface Compound {
  type:
    | "float"
    | "bytes"
    | "atom"
    | "list"
    | "tuple"
    | "set"
    | "iterator"
    | "call"
    | "dict"
    | "map"
    | "object"
    | "cut"
    | "anything";
  /** Of its class. */
  name?: string;
  text?: string;
  items?: Value[];
  entries?: [Value, Value][];
  /** In an input, for what cannot be made from a description: its way from the anchor's arguments, by each part's place. */
  path?: number[];
}

/** A call that a test makes: the nth of one function since that test began. */
export interface Anchor {
  test: string;
  id: number;
  nth: number;
}

export interface Orders {
  /** Without these, calls are recorded. With them, each anchor's function is first called with other arguments, for at most `ms`. */
  anchors?: (Anchor & { inputs: [number: number, call: Value][]; ms: number })[];
}

export interface CallResult {
  returned?: Value;
  /** The error's class, and those that it inherits from. */
  raised?: string[];
  message?: string;
  /** The arguments after the call. */
  after: Value;
}

export type CallLine =
  | { call: Anchor; given: Value; module?: string }
  | { point: number }
  | {
      input: number;
      /** The points that it passed, and the negated id of each watched function that it entered. */
      points: number[];
      /** Absent if the call did not end, or drew a random number. */
      result?: CallResult;
      /** The result of the same call made again, if that differs. */
      again?: CallResult;
    };
