export { type ServeOptions, serveMcp } from "./server.js";
