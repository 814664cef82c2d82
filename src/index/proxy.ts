import { BlockList, isIP } from "node:net";
import type { Dispatcher } from "undici";
import { WheelwatchError } from "../model/errors.js";
import { once } from "../model/memo.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface ProxySettings {
  /** The proxy for each scheme, perhaps with credentials. */
  readonly http: string | null;
  readonly https: string | null;
  /** The entries of `NO_PROXY`, in lower case. */
  readonly bypass: readonly string[];
}

/** Reads the variables as pip and curl do: the lower-case spelling wins, and `ALL_PROXY` serves both schemes. */
export function readProxySettings(env: Environment): ProxySettings {
  const read = (name: string) => (env[name.toLowerCase()] || env[name] || "").trim();
  const proxy = (name: string) => (read(name) ? checkedProxy(name, read(name)) : null);
  // A SOCKS address here is meant for other programs, and must not stop this one.
  const fallback = /^socks/i.test(read("ALL_PROXY")) ? null : proxy("ALL_PROXY");
  return {
    http: proxy("HTTP_PROXY") ?? fallback,
    https: proxy("HTTPS_PROXY") ?? fallback,
    bypass: read("NO_PROXY")
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
  };
}

function checkedProxy(variable: string, value: string): string {
  const url = URL.parse(value.includes("://") ? value : `http://${value}`);
  if (url?.protocol === "http:" || url?.protocol === "https:") return url.href;
  throw new WheelwatchError("config", `${variable} is not the address of an HTTP proxy`, {
    remedy: "Write it as http://HOST:PORT, with any user name and password percent-encoded.",
  });
}

/** The proxy that a request to `url` goes through; null for a direct one. */
export function proxyFor(settings: ProxySettings, url: URL): string | null {
  const proxy = url.protocol === "https:" ? settings.https : settings.http;
  return proxy && !settings.bypass.some((entry) => bypasses(entry, url)) ? proxy : null;
}

function bypasses(entry: string, url: URL): boolean {
  if (entry === "*") return true;
  const host = url.hostname.replace(/^\[(.*)\]$/, "$1");
  if (isIP(entry.split("/")[0] ?? "")) return inNetwork(host, entry);
  const [, name = entry, port] = /^(.*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  const domain = name.replace(/^\*?\./, "");
  return url.hostname === domain || url.hostname.endsWith(`.${domain}`);
}

function inNetwork(host: string, network: string): boolean {
  const [address = "", prefix] = network.split("/");
  if (isIP(host) !== isIP(address)) return false;
  const [family, width] = isIP(host) === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  if (prefix !== undefined && !(/^\d+$/.test(prefix) && Number(prefix) <= width)) return false;
  const list = new BlockList();
  list.addSubnet(address, Number(prefix ?? width), family);
  return list.check(host, family);
}

/** undici is loaded with the first request, so that work which needs no network does not wait for it. */
export async function openDispatcher(settings: ProxySettings, connectMs?: number): Promise<Dispatcher> {
  const { createDispatcher } = await import("./http/dispatcher.js");
  return createDispatcher((url) => proxyFor(settings, url), connectMs);
}

/** Octokit needs a `fetch`. This one is undici's, and follows the proxy settings at every redirect. */
export function createFetch(settings: ProxySettings): typeof fetch {
  const open = once(async () => (await import("./http/dispatcher.js")).fetchThrough(await openDispatcher(settings)));
  return async (input, init) => (await open())(input, init);
}
