import { limitError, limit } from "../../model/limits.js";
import { quote, shorten } from "../../model/text.js";
import { formatMarker, parseMarker } from "../../python/marker.js";
import { isValidName, normalizeName } from "../../python/name.js";
import { parseRequirement } from "../../python/requirement.js";
import { formatSpecifier, pinnedVersion, type Specifier } from "../../python/specifier.js";
import { direct, filenameIn, isOwnFolder, withoutCredentials } from "../address.js";
import type { Dependency, Pinned, Ranged } from "../dependency.js";
import { badFile } from "../documents/fields.js";

const URL_START = /^(?:(?:https?|ftp|file|git|hg|svn|bzr|(?:git|hg|svn|bzr)\+[a-z]+):\S|(?:git\+)?git@[\w.-]+:)/i;
const ARCHIVE = /\.(?:whl|zip|tar|tgz|tbz|txz|tar\.(?:gz|bz2|xz))$/i;
const PATH = /^(?:\.{1,2}(?:[/\\]|$)|[^\s@=<>]*$)/;

/** Reads one requirement as pip does: PEP 508, or a bare URL or path. Null for the project's own folder. */
export function readRequirement(text: string, editable = false): Dependency | null {
  const dependency = parseDependency(text, editable);
  if (dependency === null) throw notRequirement(text);
  return dependency.kind === "direct" && isOwnFolder(dependency.address) ? null : dependency;
}

function notRequirement(text: string): Error {
  return badFile(`${quote(shorten(withoutCredentials(text), 80))} is not a requirement`);
}

function parseDependency(text: string, editable: boolean): Dependency | null {
  if (text.length > limit("requirementBytes")) throw limitError("requirementBytes", "a requirement");
  const trimmed = text.trim();
  return parseBareAddress(trimmed, editable) ?? parseNamed(trimmed) ?? parseTemplated(trimmed);
}

/** A pin when the specifier names one version, and else a range. */
function specified(name: string, specifier: Specifier): Pinned | Ranged {
  const version = pinnedVersion(specifier);
  if (version !== null) return { kind: "pin", name, version, files: [] };
  const written = formatSpecifier(specifier);
  return { kind: "range", name, written, admits: [written] };
}

/** Poetry, and pip before 24.1, take `>=1.2.*` to mean `>=1.2`. */
export function withoutStrayWildcards(text: string): string {
  return text.replaceAll(/((?:[<>]=?|~=) ?\d[\d.]*)\.\*/g, "$1");
}

function parseNamed(text: string): Dependency | null {
  // pip, unlike PEP 508, needs no space between a URL and its marker, and allows an empty marker.
  const requirement =
    parseRequirement(text) ?? parseRequirement(withoutStrayWildcards(text).replace(/;$/, "").replace("; ", " ; "));
  if (requirement === null) return null;
  const { name, extras, specifier, url, marker } = requirement;
  const dependency = url === undefined ? specified(name, specifier) : direct(name, url);
  return { ...dependency, extras, marker: marker && formatMarker(marker) };
}

function parseBareAddress(text: string, editable: boolean): Dependency | null {
  const isUrl = URL_START.test(text);
  const [written = ""] = text.split(isUrl ? /;\s/ : ";", 1);
  const address = written.trimEnd().replace(/\[[\w\s,.-]*\]$/, "");
  const isPath = PATH.test(address) && (editable || /^\.|[/\\]/.test(address) || ARCHIVE.test(address));
  if (address === "" || (isUrl ? /\s/.test(address) : !isPath)) return null;
  const markerText = text.slice(written.length + 1).trim();
  const marker = markerText === "" ? undefined : parseMarker(markerText);
  return marker === null ? null : { ...direct(nameIn(address), address), marker: marker && formatMarker(marker) };
}

/** The name that a wheel's file name or an `#egg=` gives. */
function nameIn(address: string): string | null {
  const filename = filenameIn(address);
  const name = filename.endsWith(".whl") ? filename.split("-", 1)[0] : /[#&]egg=([\w.-]+)/.exec(address)?.[1];
  return name !== undefined && isValidName(name) ? normalizeName(name) : null;
}

function parseTemplated(text: string): Dependency | null {
  if (!/\$\{[A-Z\d_]+\}/.test(text)) return null;
  const name = /^([\w.-]+)\s*[[=<>~!;]/.exec(text)?.[1];
  return {
    kind: "templated",
    name: name === undefined ? null : normalizeName(name),
    written: withoutCredentials(text),
  };
}
