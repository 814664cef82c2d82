import { setFlagsFromString } from "node:v8";
import { Agent, type Dispatcher, fetch as undiciFetch, Pool, ProxyAgent } from "undici";

/** A firewall may drop an idle connection without a word, and a request on it would only time out. */
const IDLE_MS = 5_000;

/** Sends each request directly or through its proxy. undici's own `EnvHttpProxyAgent` knows no networks in `NO_PROXY`. */
export function createDispatcher(proxyFor: (url: URL) => string | null, connectTimeout?: number): Dispatcher {
  const options = { connectTimeout, keepAliveMaxTimeout: IDLE_MS };
  const agent = new Agent({
    factory(origin) {
      const uri = proxyFor(new URL(origin));
      // Many proxies allow a tunnel to port 443 alone, so plain HTTP is forwarded.
      return uri ? new ProxyAgent({ ...options, uri, proxyTunnel: false }) : new Pool(origin, options);
    },
  });
  keepParserUnoptimised(agent);
  return agent;
}

export function fetchThrough(dispatcher: Dispatcher): typeof fetch {
  // Node's types describe the copy of undici inside Node, which is older than the installed one.
  const send = undiciFetch as unknown as (input: unknown, init: object) => Promise<Response>;
  return (input, init) => send(input, { ...init, dispatcher });
}

/**
 * undici parses HTTP in WebAssembly. V8 would start to optimise that after the first reply, and a command cannot exit
 * until it is done, which adds a sixth to a review from the cache. The flag is read when the parser is made, and is
 * then put back, since Node loads its own modules slowly under any other.
 */
function keepParserUnoptimised(agent: Agent): void {
  setFlagsFromString("--wasm-tiering-budget=100000000");
  agent.once("connect", () => setFlagsFromString("--wasm-tiering-budget=1800000"));
}
