// Runs in each page of the browser, before the page's own scripts.
import { createSwitch } from "../../serving/switching.js";

const log = (line: string) => Reflect.get(globalThis, "counterfoilLog")(line);
Reflect.set(globalThis, "counterfoilSwitch", createSwitch(log, performance.now.bind(performance)));
