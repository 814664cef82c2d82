import { distinct } from "../model/group.js";
import type { ReleaseNote } from "../model/source.js";
import { shorten } from "../model/text.js";
import { compareVersionTexts, versionKey } from "../python/version.js";
import type { OldAndNew } from "../wheel/open-pair.js";
import { sectionsOf } from "./changelog.js";

/**
 * The versions whose notes are wanted: after the old one, up to the new one. For an added package, only the new one.
 */
export interface NotesRange {
  /** The package's normalised name. */
  readonly name: string;
  readonly versions: OldAndNew<string>;
}

const LONGEST_NOTE = 20_000;
const MAX_NOTES = 100;

export function isInRange(version: string, { versions }: NotesRange): boolean {
  const toNew = compareVersionTexts(version, versions.new.replace(/\+.*/, ""));
  return versions.old === null ? toNew === 0 : toNew <= 0 && compareVersionTexts(version, versions.old) > 0;
}

/** `urlOf` gives the address of a line of the changelog. */
export function notesIn(changelog: string, range: NotesRange, urlOf: (line: number) => string | null): ReleaseNote[] {
  const sections = sectionsOf(changelog, range.name).filter(({ version }) => isInRange(version, range));
  return mergeNotes(sections.map(({ version, text, line }) => ({ version, text, url: urlOf(line) })));
}

/** Keeps one note for each version, the latest version first. Of two notes for one version, the first is kept. */
export function mergeNotes(notes: readonly ReleaseNote[]): ReleaseNote[] {
  return distinct(notes, ({ version }) => versionKey(version))
    .sort((a, b) => compareVersionTexts(b.version, a.version))
    .slice(0, MAX_NOTES)
    .map((note) => ({ ...note, text: shorten(note.text, LONGEST_NOTE) }));
}
