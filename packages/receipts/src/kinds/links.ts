import { linksFileSchema } from "../generated/links.v1.js";
import { defineKind } from "./kind.js";

export const linksKind = defineKind({ name: "links.v1", version: "counterfoil.links.v1", schema: linksFileSchema });
