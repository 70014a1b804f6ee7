import { acceptanceSchema } from "../generated/acceptance.v1.js";
import { openWorkSchema } from "../generated/open-work.v1.js";
import { undoRecordSchema } from "../generated/undo.v1.js";
import { defineKind } from "./kind.js";

export const openWorkKind = defineKind({
  name: "open-work.v1",
  version: "counterfoil.open-work.v1",
  schema: openWorkSchema,
});

export const undoKind = defineKind({ name: "undo.v1", version: "counterfoil.undo.v1", schema: undoRecordSchema });

export const acceptanceKind = defineKind({
  name: "acceptance.v1",
  version: "counterfoil.acceptance.v1",
  schema: acceptanceSchema,
});
