export { type Credential, findCredentials } from "./credentials.js";
export { createRedactor, type Redactor, type RedactorOptions } from "./redactor.js";
