import type { Format } from "../model.js";
import { checklist } from "./checklist/index.js";
import { gherkin } from "./gherkin/index.js";
import { kiro } from "./kiro/index.js";
import { openSpec } from "./openspec/index.js";
import { productSpec } from "./product-spec/index.js";
import { specKit } from "./spec-kit/index.js";

/** In the order in which they are tried on a file that is at no format's home. */
export const FORMATS: readonly Format[] = [gherkin, productSpec, openSpec, kiro, specKit, checklist];
