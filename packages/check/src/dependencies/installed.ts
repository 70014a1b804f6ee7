import type { Requirement } from "./declared.js";

/** The packages that a project's tests can load, as read from the disk. Nothing of theirs is run. */
export interface Installed {
  /** The one spelling of a name. */
  keyOf(name: string): string;
  /** The versions of a package that the project's own code would load. */
  visible(name: string): string[];
  /** Also the versions that other packages load. */
  inUse(name: string): string[];
  /** Whether another package needs it, so that it stays when the project drops it. */
  isNeeded(name: string): boolean;
  /** True also for a spec that names no version, such as a URL. */
  satisfies(version: string, spec: Requirement["spec"]): boolean;
}
