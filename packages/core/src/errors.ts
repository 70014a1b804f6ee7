/** Thrown when a check could not be made. A check that was made and failed is a result instead. */
export class CounterfoilError extends Error {
  override name = "CounterfoilError";
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The caller's arguments are at fault, so that the same call can never succeed. */
export class UsageError extends CounterfoilError {
  override name = "UsageError";
}

/** Goes by name, because a program may hold two copies of this package. */
export function isCounterfoilError(error: unknown): error is CounterfoilError {
  return error instanceof Error && (error.name === "CounterfoilError" || error.name === "UsageError");
}

/** The `code` of any thrown value, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = typeof error === "object" && error !== null && "code" in error ? error.code : undefined;
  return typeof code === "string" ? code : undefined;
}

const SYSTEM_CAUSES: Record<string, [code: string, cause: string]> = {
  ENOENT: ["file_not_found", "it does not exist"],
  ENOTDIR: ["file_not_found", "part of the path is not a folder"],
  EEXIST: ["file_exists", "something else has that name"],
  EISDIR: ["not_a_file", "it is a folder"],
  EACCES: ["permission_denied", "permission denied"],
  EPERM: ["permission_denied", "permission denied"],
  EROFS: ["permission_denied", "the file system is read-only"],
  ENOSPC: ["disk_full", "the disk is full; free some space and try again"],
  EDQUOT: ["disk_full", "the disk quota is used up; free some space and try again"],
};

/** Gives a system error a code of ours. `action` completes "could not …", as in `read notes.json`. */
export function couldNot(action: string, error: unknown): CounterfoilError {
  if (isCounterfoilError(error)) return error;
  const known = SYSTEM_CAUSES[errorCode(error) ?? ""];
  const [code, cause] = known ?? ["io_error", error instanceof Error ? error.message : String(error)];
  return new CounterfoilError(code, `could not ${action}: ${cause}`, { cause: error });
}
