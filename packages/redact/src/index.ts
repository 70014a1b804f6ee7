export type { Capture, CapturedText } from "./capture.js";
export { type Credential, findCredentials } from "./credentials.js";
export { privateMasker } from "./private-text.js";
export { createRedactor, type Redactor, type RedactorOptions } from "./redactor.js";
