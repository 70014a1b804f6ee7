import type { Flags } from "../../frame/command.js";

export const OPEN_WORK_FLAG = {
  dir: { value: "DIR", help: "The watched folder (default: the nearest with open work, from the current one up)" },
} as const satisfies Flags;
