#!/usr/bin/env node
import { COUNTERFOIL } from "../commands/index.js";
import { main } from "../frame/main.js";

void main(COUNTERFOIL, process.argv.slice(2));
