#!/usr/bin/env node
import { COMMAND_GROUPS } from "../commands/index.js";
import { main } from "../frame/main.js";

void main({ name: "counterfoil", groups: COMMAND_GROUPS }, process.argv.slice(2));
