import type { Flags } from "../../frame/command.js";

export const OPEN_WORK_FLAG = {
  dir: { value: "DIR", help: "The watched folder (default: the nearest one, from here up, where begin was run)" },
} as const satisfies Flags;
