export type { Capture, CapturedText } from "./capture.js";
export { createRedactor, type Redactor, type RedactorOptions } from "./redactor.js";
