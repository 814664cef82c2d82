import { WheelwatchError } from "../../model/errors.js";
import { limitError, limit } from "../../model/limits.js";
import { quote, shorten } from "../../model/text.js";
import { formatMarker, parseMarker } from "../../python/marker.js";
import { isValidName, normalizeName } from "../../python/name.js";
import { parseLegacyRequirement } from "../../python/requirement.js";
import { formatSpecifier, pinnedVersion, type Specifier } from "../../python/specifier.js";
import { directReference, filenameIn, isOwnFolder, withoutCredentials } from "../address.js";
import type { Dependency, Pinned, Ranged, Unread } from "../dependency.js";
import { badFile, fingerprint, type Table } from "../documents/fields.js";

const URL_START = /^(?:(?:https?|ftp|file|git|hg|svn|bzr|(?:git|hg|svn|bzr)\+[a-z]+):\S|(?:git\+)?git@[\w.-]+:)/i;
const ARCHIVE = /\.(?:whl|zip|tar|tgz|tbz|txz|tar\.(?:gz|bz2|xz))$/i;
const VARIABLE = /\$\{[A-Z\d_]+\}/;
const PATH = /^(?:\.{1,2}(?:[/\\]|$)|[^\s@=<>]*$)/;

/** Reads one requirement as pip does: PEP 508, or a bare URL or path. Null for the project's own folder. */
export function readRequirement(text: string, editable = false): Dependency | null {
  const dependency = parseDependency(text, editable);
  if (dependency === null) throw notRequirement(text);
  return dependency.kind === "direct" && isOwnFolder(dependency.address) ? null : dependency;
}

/** Reads one entry of a list. A malformed entry becomes `unread`, so that the rest of the file can still be read. */
export function readEntry(
  written: string,
  read: () => Dependency | null = () => readRequirement(written),
): Dependency[] {
  try {
    const dependency = read();
    return dependency === null ? [] : [dependency];
  } catch (error) {
    if (!(error instanceof WheelwatchError) || error.code !== "bad-file") throw error;
    return [{ kind: "unread", name: leadingName(written), written, why: error.message, malformed: true }];
  }
}

/** Like `readEntry`, for the `name = { version = "…" }` form of Poetry, Pipenv and pixi. */
export function readTableEntry(key: string, fields: Table, read: (fields: Table) => Dependency | null): Dependency[] {
  return readEntry(`${key} = ${fingerprint(fields)}`, () => read(fields));
}

/** The entry for a requirement that contains a variable, whose value is known only at install time. */
export function variableEntry(written: string): Unread {
  const why = `${excerpt(written)} holds a variable, and variables are never expanded`;
  return { kind: "unread", name: leadingName(written), written, why };
}

function leadingName(text: string): string | null {
  const name = /^([\w.-]+)\s*[[=<>~!;@]/.exec(text.trim())?.[1];
  return name !== undefined && isValidName(name) ? normalizeName(name) : null;
}

function excerpt(text: string): string {
  return quote(shorten(withoutCredentials(text), 80));
}

function notRequirement(text: string): Error {
  return badFile(`${excerpt(text)} is not a requirement`);
}

function parseDependency(text: string, editable: boolean): Dependency | null {
  if (text.length > limit("requirementBytes")) throw limitError("requirementBytes", "a requirement");
  const trimmed = text.trim();
  const dependency = parseBareAddress(trimmed, editable) ?? parseNamed(trimmed);
  return dependency ?? (VARIABLE.test(trimmed) ? variableEntry(trimmed) : null);
}

/** A pin when the specifier names one version, and else a range. */
function pinOrRange(name: string, specifier: Specifier): Pinned | Ranged {
  const version = pinnedVersion(specifier);
  if (version !== null) return { kind: "pin", name, version, files: [] };
  const written = formatSpecifier(specifier);
  return { kind: "range", name, written, admits: [written] };
}

function parseNamed(text: string): Dependency | null {
  // pip, unlike PEP 508, needs no space between a URL and its marker, and allows an empty marker.
  const requirement =
    parseLegacyRequirement(text) ?? parseLegacyRequirement(text.replace(/;$/, "").replace("; ", " ; "));
  if (requirement === null) return null;
  const { name, extras, specifier, url, marker } = requirement;
  const dependency = url === undefined ? pinOrRange(name, specifier) : directReference(name, url);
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
  return marker === null
    ? null
    : { ...directReference(nameIn(address), address), marker: marker && formatMarker(marker) };
}

/** The name that a wheel's file name or an `#egg=` gives. */
function nameIn(address: string): string | null {
  const filename = filenameIn(address);
  const name = filename.endsWith(".whl") ? filename.split("-", 1)[0] : /[#&]egg=([\w.-]+)/.exec(address)?.[1];
  return name !== undefined && isValidName(name) ? normalizeName(name) : null;
}
