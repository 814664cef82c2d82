import type { Distribution } from "../../model/distribution.js";
import { byText } from "../../model/text.js";
import { parseEntryPoints } from "../../python/entry-points.js";
import { type MetadataFields, parseMetadata } from "../../python/metadata.js";
import { normalizeName } from "../../python/name.js";
import { metadataText } from "../content.js";
import { type License, licenseOf } from "./license.js";

/** What a release requires of its environment. Unlike the other facts, this is checked again for each repository. */
export interface Needs {
  readonly python: string | null;
  /** The requirements as written. Null for an sdist that must be built to reveal them. */
  readonly requirements: readonly string[] | null;
}

export interface ReleaseFacts extends Needs {
  readonly license: License;
  readonly extras: readonly string[];
  /** Targets by `[group] name`. Null for an sdist that must be built to reveal them. */
  readonly entryPoints: ReadonlyMap<string, string> | null;
  readonly importNames: readonly string[];
}

const IMPORTABLE = /^([\p{L}_][\p{L}\p{N}_]*)(?:\/.*)?\.(?:py|(?:[^./]+\.)?(?:so|pyd))$/su;

/** Null for a release with no METADATA or PKG-INFO that can be read. */
export function factsOf(distribution: Distribution): ReleaseFacts | null {
  const text = metadataText(distribution, "METADATA");
  if (text === null) return null;
  const fields = parseMetadata(text);
  const isBuilt =
    distribution.kind === "wheel" || distribution.members.some(({ path }) => path.endsWith(".egg-info/PKG-INFO"));
  const entryPoints = parseEntryPoints(metadataText(distribution, "entry_points.txt") ?? "");
  return {
    python: fields.get("requires-python")?.[0] || null,
    requirements: requirementsOf(fields, distribution, isBuilt),
    license: licenseOf(fields, distribution),
    extras: [...new Set(fields.get("provides-extra")?.map(normalizeName))],
    entryPoints: isBuilt ? new Map(entryPoints.map(({ group, name, target }) => [`[${group}] ${name}`, target])) : null,
    importNames: importNamesOf(distribution),
  };
}

export function importNamesOf({ members }: Distribution): string[] {
  const installed = members.filter(({ destination }) => destination === "site-packages");
  return [...new Set(installed.flatMap(({ installPath }) => IMPORTABLE.exec(installPath)?.[1] ?? []))].sort(byText);
}

function requirementsOf(fields: MetadataFields, distribution: Distribution, isBuilt: boolean): string[] | null {
  const stated = fields.get("requires-dist")?.map((text) => text.replaceAll("\n", " "));
  if (stated) return stated;
  if (isBuilt) return fromRequiresTxt(metadataText(distribution, "requires.txt") ?? "");
  // PKG-INFO must match the built wheel only from metadata version 2.2, and only in fields that are not dynamic.
  const isBinding = Number(fields.get("metadata-version")?.[0]) >= 2.2;
  const isDynamic = fields.get("dynamic")?.some((field) => field.toLowerCase() === "requires-dist");
  return isBinding && !isDynamic ? [] : null;
}

/** setuptools' own format, in which `[extra:marker]` heads a section. */
function fromRequiresTxt(text: string): string[] {
  let condition = "";
  return text.split("\n").flatMap((untrimmed) => {
    const line = untrimmed.trim();
    if (!line.startsWith("[")) return line === "" ? [] : line + condition;
    const [extra, ...marker] = line.slice(1, -1).split(":");
    const terms = [marker.length > 0 && `(${marker.join(":")})`, extra && `extra == "${extra}"`].filter(Boolean);
    condition = terms.length > 0 ? `; ${terms.join(" and ")}` : "";
    return [];
  });
}
