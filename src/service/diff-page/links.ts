import { createHmac, timingSafeEqual } from "node:crypto";
import { encodePath } from "../../model/links.js";
import type { ReleaseInfo } from "../../model/review.js";
import type { NamedRelease } from "../../review/reviewer.js";

const FORMAT = "v1";
const NO_RELEASE = "-";
const PURE_WHEEL = "-py3-none-any.whl";
const SIGNATURE_BYTES = 16;
/** A few bytes are enough: the hash is keyed, so nobody can search for a collision offline. */
const FINGERPRINT_BYTES = 6;

export interface LinkedRelease extends NamedRelease {
  readonly filename: string;
  /** Stands for the file's sha256; "" when the review knew none. */
  readonly fingerprint: string;
}

/** The contents of a link. The server stores nothing about it. */
export interface Link {
  readonly name: string;
  readonly from: LinkedRelease | null;
  readonly to: LinkedRelease;
  /** In days since 1970. Only the link of a private package has one. */
  readonly expires: number | null;
}

export function fingerprintOf(release: ReleaseInfo, secret: string): string {
  return release.sha256 === undefined ? "" : mac(secret, ["sha256", release.sha256], FINGERPRINT_BYTES);
}

/** `v1/NAME/OLD/NEW/DETAILS.SIGNATURE`. A comment may have hundreds of links, so usual values are left out. */
export function writeLink({ name, from, to, expires }: Link, secret: string): string {
  const fields = [
    from?.fingerprint,
    to.fingerprint,
    from && abbreviate(name, from),
    abbreviate(name, to),
    from?.index,
    to.index,
    expires,
    from?.lockedUrl,
    to.lockedUrl,
  ].map((field) => String(field ?? ""));
  while (fields.at(-1) === "") fields.pop();
  const details = Buffer.from(JSON.stringify(fields)).toString("base64url");
  const segments = [FORMAT, name, from?.version ?? NO_RELEASE, to.version, details];
  return `${encodePath(segments.join("/"))}.${mac(secret, segments, SIGNATURE_BYTES)}`;
}

/** Null unless `writeLink` made this text with this secret. */
export function readLink(text: string, secret: string): Link | null {
  const [format, name = "", fromVersion = "", toVersion = "", details = ""] = signedSegments(text, secret) ?? [];
  if (format !== FORMAT) return null;
  const fields: string[] = JSON.parse(Buffer.from(details, "base64url").toString());
  const [fromPrint, toPrint, fromFile, toFile, fromIndex, toIndex, expires, fromUrl, toUrl] = fields;
  const release = (version: string, fingerprint = "", file = "", index = "", lockedUrl = ""): LinkedRelease => ({
    version,
    filename: expand(name, version, file),
    fingerprint,
    ...(index && { index }),
    ...(lockedUrl && { lockedUrl }),
  });
  return {
    name,
    from: fromVersion === NO_RELEASE ? null : release(fromVersion, fromPrint, fromFile, fromIndex, fromUrl),
    to: release(toVersion, toPrint, toFile, toIndex, toUrl),
    expires: expires ? Number(expires) : null,
  };
}

/** The decoded text is what is signed, since proxies respell percent-escapes. */
function signedSegments(text: string, secret: string): string[] | null {
  const dot = text.lastIndexOf(".");
  let segments: string[];
  try {
    segments = decodeURIComponent(text.slice(0, dot)).split("/");
  } catch {
    return null;
  }
  const given = Buffer.from(text.slice(dot + 1));
  const expected = Buffer.from(mac(secret, segments, SIGNATURE_BYTES));
  return given.length === expected.length && timingSafeEqual(given, expected) ? segments : null;
}

function mac(secret: string, parts: readonly string[], bytes: number): string {
  return createHmac("sha256", secret).update(JSON.stringify(parts)).digest().subarray(0, bytes).toString("base64url");
}

function stem(name: string, version: string): string {
  return `${name.replaceAll("-", "_")}-${version}`;
}

/** "" for the usual pure wheel; `+` and the rest after the usual stem; otherwise `=` and the whole name. */
function abbreviate(name: string, { version, filename }: LinkedRelease): string {
  const start = stem(name, version);
  if (filename === start + PURE_WHEEL) return "";
  return filename.startsWith(start) ? `+${filename.slice(start.length)}` : `=${filename}`;
}

function expand(name: string, version: string, short: string): string {
  return short.startsWith("=") ? short.slice(1) : stem(name, version) + (short ? short.slice(1) : PURE_WHEEL);
}
