import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Logger } from "pino";
import { collect } from "../model/bytes.js";
import { codeOf, messageOf, WheelwatchError } from "../model/errors.js";

/** GitHub itself gives up on a webhook after 10 s, and Enterprise Server after 30 s. */
const REQUEST_MS = 30_000;
/** Load balancers keep a connection for 60 s. Ours must last longer, or they may use one that is being closed. */
const KEEP_ALIVE_MS = 65_000;

/** Answers a request, or returns false without touching it when it is for another route. */
export type RouteHandler = (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;

export interface HttpServer {
  readonly url: string;
  readonly port: number;
  /** Takes no more connections, and resolves when the requests under way are answered. */
  close(): Promise<void>;
  /** Cuts off the requests under way. */
  interrupt(): void;
}

export async function listen(
  host: string,
  port: number,
  routes: readonly RouteHandler[],
  log: Logger,
): Promise<HttpServer> {
  const options = { requestTimeout: REQUEST_MS, connectionsCheckingInterval: 5_000, keepAliveTimeout: KEEP_ALIVE_MS };
  const server = createServer(options, (request, response) => {
    response.on("close", () => server.listening || server.closeIdleConnections());
    answer(request, response, routes).catch((error: unknown) => {
      if (request.readableAborted) return;
      log.error({ err: error }, "a request failed");
      if (response.headersSent) response.destroy();
      else reply(response, 500, "The request failed. The server's log says why.");
    });
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new WheelwatchError("config", `cannot listen on ${host}:${port} (${codeOf(error) ?? messageOf(error)})`, {
      remedy:
        codeOf(error) === "EADDRINUSE" ? "Stop what listens there, or choose another PORT." : "Check HOST and PORT.",
    });
  }
  const address = server.address();
  const bound = typeof address === "object" && address ? address.port : port;
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${bound}`,
    port: bound,
    close: () => new Promise((resolve) => server.close(() => resolve())),
    interrupt: () => server.closeAllConnections(),
  };
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  routes: readonly RouteHandler[],
): Promise<void> {
  for (const route of routes) if (await route(request, response)) return;
  reply(response, 404, "Not found.");
}

/** A route for one path and one method. `GET` covers `HEAD`. */
export function route(
  method: "GET" | "POST",
  path: string,
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void> | void,
): RouteHandler {
  const methods = method === "GET" ? ["GET", "HEAD"] : [method];
  return async (request, response) => {
    const [asked] = (request.url ?? "").split("?", 1);
    if (asked !== path && asked !== `${path}/`) return false;
    if (methods.includes(request.method ?? "")) await handle(request, response);
    else reply(response.setHeader("allow", methods.join(", ")), 405, `Use ${method}.`);
    return true;
  };
}

export function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8", "x-content-type-options": "nosniff" });
  response.end(`${text}\n`);
}

/** The request's body as text. Returns null as soon as it is known to exceed `mostBytes`, and discards the rest. */
export async function readBody(request: IncomingMessage, mostBytes: number): Promise<string | null> {
  if (Number(request.headers["content-length"]) > mostBytes) return null;
  const body = await collect(request.iterator({ destroyOnReturn: false }), mostBytes);
  request.resume();
  return body?.toString() ?? null;
}
