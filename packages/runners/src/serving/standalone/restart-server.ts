// Serves any runner, by starting its process again for each request. What wraps the runner is still spared.
import type { Launch } from "../protocol.js";
import { runWithin, Server } from "../server.js";

const { command, cwd, env }: Launch = JSON.parse(process.env.COUNTERFOIL_LAUNCH ?? "");
const server = Server.of(process.env.COUNTERFOIL_SERVE ?? "");
while (server) {
  const request = await server.next();
  const turn = server.begin(request);
  turn.finish(runWithin(command, request.ms, { cwd, env }).answer);
}
