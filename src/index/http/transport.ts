import type { Agent, ClientRequest, IncomingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import type { Dispatcher } from "undici";
import { WheelwatchError } from "../../model/errors.js";
import { openProxy, proxyFor, type ProxySettings } from "../proxy.js";
import { hostOf } from "./access.js";

interface Hop {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  /** Makes it a POST. */
  readonly body?: string | undefined;
  readonly signal: AbortSignal;
}

export interface RawReply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Readable;
}

/** Sends one request, and follows and decodes nothing. */
export interface Transport {
  send(hop: Hop): Promise<RawReply>;
  close(): Promise<void>;
}

/** A firewall may drop an idle connection without a word, and a request on it would only time out. */
const IDLE_MS = 5_000;

/** Direct requests use `node:http`, since loading `fetch` or undici takes longer than a small comparison. */
export function createTransport(settings: ProxySettings, connectMs: number): Transport {
  const agents = new Map<string, Agent>();
  const proxies = new Map<string, Promise<Dispatcher>>();

  async function sendDirect({ url, headers, body, signal }: Hop): Promise<RawReply> {
    const { Agent, request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
    const agent = agents.get(url.protocol) ?? new Agent({ keepAlive: true, timeout: IDLE_MS });
    agents.set(url.protocol, agent);
    return new Promise((resolve, reject) => {
      const outgoing = request(url, { method: methodFor(body), headers, agent, signal });
      limitConnecting(outgoing, url, connectMs);
      outgoing
        .on("response", (reply) => resolve({ status: reply.statusCode ?? 0, headers: reply.headers, body: reply }))
        .on("upgrade", (_, socket) => socket.destroy())
        .on("error", reject)
        .on("close", () => reject(new Error("closed before any reply")))
        .end(body);
    });
  }

  async function sendByProxy(uri: string, { url, headers, body, signal }: Hop): Promise<RawReply> {
    const proxy = proxies.get(uri) ?? openProxy(uri);
    proxies.set(uri, proxy);
    const target = { origin: url.origin, path: url.pathname + url.search, method: methodFor(body) };
    const reply = await (await proxy).request({ ...target, headers, body: body ?? null, signal });
    return { status: reply.statusCode, headers: reply.headers, body: reply.body };
  }

  return {
    send(hop) {
      const proxy = proxyFor(settings, hop.url);
      return proxy ? sendByProxy(proxy, hop) : sendDirect(hop);
    },
    async close() {
      for (const agent of agents.values()) agent.destroy();
      for (const proxy of proxies.values()) await (await proxy).destroy();
    },
  };
}

/** A host that drops packets should not take as long to fail as one that is busy with a reply. */
function limitConnecting(request: ClientRequest, url: URL, ms: number): void {
  const giveUp = () => {
    const message = `${hostOf(url)} could not be reached: the connection timed out`;
    request.destroy(new WheelwatchError("timeout", message, { retryable: true }));
  };
  request.once("socket", (socket) => {
    if (request.reusedSocket) return;
    // The event may be waiting behind a long piece of work, so the loop gets one more turn to deliver it.
    let connected = false;
    const timer = setTimeout(() => setImmediate(() => connected || giveUp()), ms);
    socket.once(url.protocol === "https:" ? "secureConnect" : "connect", () => (connected = true));
    request.once("close", () => clearTimeout(timer));
  });
}

function methodFor(body: string | undefined): "GET" | "POST" {
  return body === undefined ? "GET" : "POST";
}
