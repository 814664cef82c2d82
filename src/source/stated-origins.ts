import { metadataText } from "../compare/content.js";
import type { Update } from "../model/distribution.js";
import { parseMetadata } from "../python/metadata.js";
import { linksOf } from "./links.js";
import { notesIn } from "./release-notes.js";

/** What two releases' METADATA says of their source and their changes. Reading it takes no request. */
export function statedOrigins({ old, new: next }: Update) {
  const metadata = metadataText(next, "METADATA") ?? "";
  const { repositories, changelog } = linksOf(metadata);
  const before = old && linksOf(metadataText(old, "METADATA") ?? "");
  // Whoever hijacks a release writes its metadata, so an address becomes a link only if the old release gave it too.
  const forNewVersion = old && before?.changelog?.replaceAll(old.version, next.version);
  const isChangelogKnown = changelog !== undefined && [before?.changelog, forNewVersion].includes(changelog);
  const range = { name: next.name, versions: { old: old?.version ?? null, new: next.version } };
  return {
    repositories: { old: before && before.repositories, new: repositories },
    changelogUrl: changelog,
    ...(isChangelogKnown && { isChangelogKnown }),
    releaseNotes: notesIn(descriptionOf(metadata), range, () => (isChangelogKnown ? changelog : null)),
  };
}

/** The description follows the headers or, in old metadata, is itself a header. */
function descriptionOf(metadata: string): string {
  const blankLine = /\r?\n\r?\n/.exec(metadata);
  const body = blankLine ? metadata.slice(blankLine.index) : "";
  return body.trim() || (parseMetadata(metadata).get("description")?.[0] ?? "");
}
