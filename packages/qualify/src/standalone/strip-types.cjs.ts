/*! This bundle holds Sucrase and its dependencies, under their MIT and Apache-2.0 licences. */
export { stripTypes } from "../driver/strip.js";
