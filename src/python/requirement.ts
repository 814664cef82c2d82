import { limit } from "../model/limits.js";
import { byText } from "../model/text.js";
import { formatMarker, type Marker, parseMarker } from "./marker.js";
import { isValidName, normalizeName } from "./name.js";
import { formatSpecifier, parseSpecifier, type Specifier, withoutStrayWildcards } from "./specifier.js";

/** A PEP 508 requirement. Its name and extras are normalised, and the extras sorted. */
export interface Requirement {
  readonly name: string;
  readonly extras: readonly string[];
  readonly specifier: Specifier;
  readonly url?: string;
  readonly marker?: Marker;
}

const NAME_AND_EXTRAS = /^([\w.-]+)[ \t]*(?:\[([^\]]*)\][ \t]*)?/;

export function parseRequirement(text: string): Requirement | null {
  if (text.length > limit("requirementBytes")) return null;
  const trimmed = text.trim();
  const [head = "", name = "", extrasText = ""] = NAME_AND_EXTRAS.exec(trimmed) ?? [];
  const extras = parseExtras(extrasText);
  if (!isValidName(name) || extras === null) return null;

  const rest = trimmed.slice(head.length);
  const target = rest.startsWith("@") ? readUrl(rest.slice(1).trimStart()) : readSpecifier(rest);
  if (target === null) return null;
  const { tail, ...wanted } = target;
  const requirement = { name: normalizeName(name), extras, ...wanted };
  if (tail === "") return requirement;
  const marker = tail.startsWith(";") ? parseMarker(tail.slice(1)) : null;
  return marker && { ...requirement, marker };
}

/** Also accepts `>=1.2.*`, which PEP 440 forbids but many published releases use. */
export function parseLegacyRequirement(text: string): Requirement | null {
  return parseRequirement(text) ?? parseRequirement(withoutStrayWildcards(text));
}

function parseExtras(text: string): string[] | null {
  if (text.trim() === "") return [];
  const extras = text.split(",").map((extra) => extra.trim());
  return extras.every(isValidName) ? [...new Set(extras.map(normalizeName))].toSorted(byText) : null;
}

type Target = Pick<Requirement, "specifier" | "url"> & { readonly tail: string };

/** A URL may contain a semicolon, so only whitespace ends it. */
function readUrl(text: string): Target | null {
  const [url = ""] = text.split(/[ \t]/, 1);
  return url === "" ? null : { specifier: [], url, tail: text.slice(url.length).trimStart() };
}

function readSpecifier(text: string): Target | null {
  const [written = ""] = text.split(";", 1);
  const trimmed = written.trimEnd();
  const clauses = trimmed.startsWith("(") && trimmed.endsWith(")") ? trimmed.slice(1, -1) : trimmed;
  // A standalone specifier may have empty clauses, but a requirement allows only a trailing comma.
  const specifier = /(?:^|,)\s*,/.test(clauses) ? null : parseSpecifier(clauses);
  return specifier && { specifier, tail: text.slice(written.length) };
}

export function formatRequirement({ name, extras, specifier, url, marker }: Requirement): string {
  const head = extras.length === 0 ? name : `${name}[${extras.join(",")}]`;
  const wanted = url === undefined ? formatSpecifier(specifier) : ` @ ${url}`;
  if (marker === undefined) return head + wanted;
  return `${head}${wanted}${url === undefined ? "" : " "}; ${formatMarker(marker)}`;
}
