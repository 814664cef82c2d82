import type { ProxySettings } from "./proxy.js";

/** Everything that the operator decides. A pull request can add nothing to it. */
export interface IndexConfig {
  readonly defaultIndex: Index;
  readonly otherIndexes: readonly Index[];
  /** PyPI itself, which is asked only for names that the default index redirects to it. */
  readonly pypi: Index;
  /** Null when advisories are off. */
  readonly osv: Service | null;
  readonly proxy: ProxySettings;
  readonly userAgent: string;
  readonly cache: { readonly folder: string; readonly maxBytes: number };
  readonly timing: Timing;
  /** Milliseconds since the epoch. */
  readonly now: () => number;
}

export interface Service {
  /** With a final slash and no credentials. */
  readonly url: string;
  /** Credentials by origin. Each is sent only to its own origin. */
  readonly credentials: ReadonlyMap<string, Credentials>;
  /** The origins that it may link or redirect to, besides its own. A host may start with `*.`. */
  readonly fileHosts: readonly string[];
}

export interface Index extends Service {
  /** The names that are not open to everyone. Here and below, a pattern is in lower case and may end in `*`. */
  readonly privatePackages: readonly string[];
  /**
   * The private names that the operator listed. If there are none, every name on this index is treated as possibly
   * private.
   */
  readonly ownPackages: readonly string[];
  /** Whether its upload times are the real release times. A mirror may report when it copied each file instead. */
  readonly hasUploadTimes: boolean;
  /** The repositories that may use it, as `owner/name`. */
  readonly repositories: readonly string[];
}

export interface Credentials {
  readonly username: string;
  readonly password: string;
}

export interface Timing {
  readonly connectMs: number;
  readonly silenceMs: number;
  readonly requestMs: number;
  readonly downloadMs: number;
  /** The pause before the first retry. */
  readonly backoffMs: number;
}

export const PYPI_URL = "https://pypi.org/simple/";
export const PYPI_FILE_HOST = "https://files.pythonhosted.org";

const PYPI_HOSTS = new Set(["pypi.org", "www.pypi.org", "pypi.python.org", "pypi.io", "files.pythonhosted.org"]);

export function isPypi(url: URL): boolean {
  return PYPI_HOSTS.has(url.hostname.replace(/\.$/, ""));
}

/** Normalises an index's URL. Null unless it is an HTTP or HTTPS URL. */
export function baseUrl(text: string): string | null {
  const url = URL.parse(text);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") return null;
  return url.origin + (url.pathname.endsWith("/") ? url.pathname : `${url.pathname}/`);
}

export function matchesAny(patterns: readonly string[], text: string): boolean {
  return patterns.some((pattern) => (pattern.endsWith("*") ? text.startsWith(pattern.slice(0, -1)) : text === pattern));
}
