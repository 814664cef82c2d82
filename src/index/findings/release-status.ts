import { finding, type Finding } from "../../model/finding.js";
import { quote, quoteSome, type Sentence } from "../../model/text.js";
import { parseFilename } from "../../python/filename.js";
import { disagree, type LockEntry } from "../choice/lock.js";
import { isComplete } from "../choice/lookup.js";
import type { Pair } from "../choice/pair.js";
import { type Release, satisfiesPin } from "../choice/release.js";
import { isPypi } from "../config.js";
import { hostOf, isAllowed, resolveLink } from "../http/access.js";
import type { Route } from "../routing.js";
import type { ListedFile } from "../simple/project.js";

function because(reason: string | undefined): Sentence {
  return reason?.trim() ? `: ${quote(reason.trim())}` : "";
}

/** Findings about the new release's status, which apply even when none of its files can be read. */
export function withdrawn({ version, lookup, listed, available }: Release): Finding[] {
  const quarantined = lookup.projects.find(({ status }) => status === "quarantined");
  if (quarantined) {
    const message = `${hostOf(quarantined.route.index.url)} has quarantined the project${because(quarantined.statusReason)}.`;
    return [finding("quarantined", "high", message)];
  }
  const named = lookup.projects.some(({ versions }) => versions.some((each) => satisfiesPin(version, each)));
  const known = lookup.projects.length > 0 || available.length > 0;
  if (listed.length > 0 || named || !known || !isComplete(lookup)) return [];
  return [
    finding(
      "unlisted",
      "medium",
      `The index does not list ${quote(version)}, as happens when a release is deleted or quarantined.`,
    ),
  ];
}

/** An installer would turn to the public index for this version, which is what dependency confusion looks like. */
export function leftToPublicIndex({ version, lookup, listed }: Release): Finding[] {
  const [owner] = lookup.projects;
  if (!owner || listed.length > 0 || lookup.withheldFrom.length === 0 || lookup.failures.length > 0) return [];
  const message = `The private index at ${hostOf(owner.route.index.url)} has this project but not ${quote(version)}, so an installer would take that from a public one.`;
  return [finding("index-changed", "high", message)];
}

export function yanked({ version }: Release, file: ListedFile): Finding[] {
  return file.yanked === undefined
    ? []
    : [finding("yanked", "medium", `${quote(version)} is yanked${because(file.yanked)}.`)];
}

/** Notes about the release's status that need no action. */
export function statusNotes(from: Release | null, to: Release, pair: Pair): Sentence[] {
  const project = to.lookup.projects.find(({ route }) => route === pair.to.route);
  const retired = project?.status === "archived" || project?.status === "deprecated";
  const old = from && `The old release, ${quote(from.version)},`;
  const rival = to.listed.find(({ route }) => route.scope !== pair.to.route.scope)?.route;
  const isForwarded = !to.lookup.routes.some(({ scope }) => scope === pair.to.route.scope);
  return [
    isForwarded &&
      `Its index forwards this name to the public one, so it was read from ${hostOf(pair.to.route.index.url)}.`,
    rival && `${hostOf(rival.index.url)} also lists ${quote(to.version)}, and an installer may take either.`,
    retired && `The project is ${project.status}${because(project.statusReason)}.`,
    pair.from?.yanked !== undefined && `${old} is yanked${because(pair.from.yanked)}.`,
    from?.listed.length === 0 && `${old} is no longer listed, and was read from its address in the lock.`,
    to.listed.length === 0 && `${quote(to.version)} was read from its address in the lock.`,
    to.listed.length > 0 &&
      pair.to.uploaded === undefined &&
      "The index states no upload times, so the age of the release and its files is not known.",
  ].filter((note) => typeof note === "string");
}

/** Where a package is declared to come from, or was found: an index, or the URL of an index that we may not ask. */
export type Origin = Route | string;

export function indexChanged(from: Origin, to: Origin): Finding[] {
  const address = (origin: Origin) => (typeof origin === "string" ? origin : origin.index.url);
  if (address(from) === address(to)) return [];
  const label = (origin: Origin) =>
    typeof origin !== "string" && origin.isDefault ? "the default index" : quote(address(origin));
  // A private name that turns up on a public index is what dependency confusion looks like.
  const wentPublic = typeof from !== "string" && from.private && typeof to !== "string" && !to.private;
  return [
    finding(
      "index-changed",
      wentPublic ? "high" : "medium",
      `The new release comes from ${label(to)}, and the old one from ${label(from)}.`,
    ),
  ];
}

/**
 * Other platforms install the lock's other files, so their hashes are checked against the index too, without a
 * download.
 */
export function lockAgainstIndex({ version, lookup, lock, listed }: Release, read: ListedFile): Finding[] {
  if (listed.length === 0 || !isComplete(lookup)) return [];
  const names = new Set(listed.map(({ filename }) => filename.toLowerCase()));
  const unlistedEntries = lock.entries.filter(({ filename }) => {
    const parsed = parseFilename(filename, lookup.name);
    return parsed !== null && satisfiesPin(version, parsed.version) && !names.has(filename.toLowerCase());
  });
  const differing = listed.filter(
    (file) =>
      file !== read &&
      file.route === read.route &&
      lock.entriesFor(file.filename).some(({ hashes }) => disagree(hashes, file.hashes)),
  );
  const diverted = listed.filter((file) => lock.entriesFor(file.filename).some((entry) => isDiverted(entry, file)));
  const some = (files: readonly { filename: string }[]) =>
    quoteSome([...new Set(files.map(({ filename }) => filename))].sort());
  return [
    differing.length > 0 &&
      finding("hash-mismatch", "high", `The lock and the index state different hashes for ${some(differing)}.`),
    unlistedEntries.length > 0 &&
      finding("unlisted", "medium", `The lock accepts ${some(unlistedEntries)}, which the index does not list.`),
    diverted.length > 0 &&
      finding(
        "unlisted",
        "medium",
        `The lock takes ${some(diverted)} from another host than the index does, with no hash.`,
      ),
  ].filter((each) => each !== false);
}

/** With no hash, an installer takes whatever is at the lock's URL, which may differ from the file that was reviewed. */
function isDiverted({ url, hashes }: LockEntry, file: ListedFile): boolean {
  const locked = url === undefined || Object.keys(hashes).length > 0 ? null : resolveLink(url);
  return locked !== null && !isPypi(locked) && !isAllowed(file.route.index, locked);
}
