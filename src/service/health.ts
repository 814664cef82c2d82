import { reply, route, type RouteHandler } from "./http.js";
import type { Metrics } from "./metrics.js";
import type { Queue } from "./queue/queue.js";

/** Readiness does not depend on GitHub or the index, since webhooks must still be stored while those are down. */
export function healthRoutes(queue: Pick<Queue, "check">, { registry }: Pick<Metrics, "registry">): RouteHandler[] {
  return [
    route("GET", "/healthz", (_, response) => reply(response, 200, "alive")),
    // Every Probot app has this route, and hosting providers' templates rely on it.
    route("GET", "/ping", (_, response) => void response.end("PONG")),
    route("GET", "/readyz", (_, response) =>
      queue.check().then(
        () => reply(response, 200, "ready"),
        () => reply(response, 503, "The queue cannot store jobs."),
      ),
    ),
    route("GET", "/metrics", async (_, response) => {
      const text = await registry.metrics();
      response.writeHead(200, { "content-type": registry.contentType }).end(text);
    }),
  ];
}
