import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import type { Service } from "../config.js";

/** A link or a redirect led to an origin that the operator has not listed. It was not followed. */
export class UnlistedHostError extends WheelwatchError {
  readonly url: URL;

  constructor(service: Service, url: URL) {
    const place = url.origin === "null" ? `a ${quote(url.protocol)} address` : quote(url.origin);
    super("refused", `${hostOf(service.url)} points to ${place}, which is not one of its listed hosts`, {
      remedy: "To allow that host, add it to the index's `file-hosts` in the list that `WHEELWATCH_INDEXES` names.",
    });
    this.url = url;
  }
}

export function isAllowed(service: Service, url: URL): boolean {
  return url.origin === new URL(service.url).origin || isFileHost(service, url);
}

export function isFileHost(service: Service, url: URL): boolean {
  return service.fileHosts.some((pattern) => {
    const [scheme = "", domain] = pattern.split("*");
    return domain === undefined ? url.origin === pattern : url.origin.startsWith(scheme) && url.origin.endsWith(domain);
  });
}

export function authorization(service: Service, url: URL): { authorization?: string } {
  const credentials = service.credentials.get(url.origin);
  if (!credentials) return {};
  return {
    authorization: `Basic ${Buffer.from(`${credentials.username}:${credentials.password}`).toString("base64")}`,
  };
}

/** Resolves a link, less its fragment and any credentials: those come from the operator alone. */
export function resolveLink(link: string, base?: string | URL): URL | null {
  const url = URL.parse(link, base?.toString());
  // The origin of a `blob:` address is that of the address inside it.
  if (!url || url.protocol === "blob:") return null;
  return Object.assign(url, { username: "", password: "", hash: "" });
}

/** How a message names a server. Paths and queries stay out, since some indexes keep tokens in them. */
export function hostOf(url: string | URL): string {
  return quote(new URL(url).host);
}
