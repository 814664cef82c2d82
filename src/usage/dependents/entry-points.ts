import { metadataText } from "../../compare/content.js";
import type { Release } from "../../compare/release.js";
import { type EntryPoint, parseEntryPoints } from "../../python/entry-points.js";

/** A release's commands and plugins. One that names an extra is optional, and is left out. */
export function requiredEntryPoints({ distribution }: Release): EntryPoint[] {
  const all = parseEntryPoints(metadataText(distribution, "entry_points.txt") ?? "");
  return all.filter(({ target }) => !target.includes("["));
}
