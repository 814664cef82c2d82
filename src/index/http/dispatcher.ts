import { Agent, type Dispatcher, Pool, ProxyAgent } from "undici";

/** A firewall may drop an idle connection without a word, and a request on it would only time out. */
const IDLE_MS = 5_000;

/** Sends each request directly or through its proxy. undici's own `EnvHttpProxyAgent` knows no networks in `NO_PROXY`. */
export function createDispatcher(proxyFor: (url: URL) => string | null, connectTimeout?: number): Dispatcher {
  const options = { connectTimeout, keepAliveMaxTimeout: IDLE_MS };
  return new Agent({
    factory(origin) {
      const uri = proxyFor(new URL(origin));
      // Many proxies allow a tunnel to port 443 alone, so plain HTTP is forwarded.
      return uri ? new ProxyAgent({ ...options, uri, proxyTunnel: false }) : new Pool(origin, options);
    },
  });
}
