import { distinct } from "../model/group.js";
import type { ReleaseNote } from "../model/source.js";
import { shorten } from "../model/text.js";
import { compareVersionTexts, versionKey } from "../python/version.js";
import type { Sides } from "../wheel/open-pair.js";
import { sectionsOf } from "./changelog.js";

/** The notes that are wanted: those after the old version, up to the new. Of an added package, only its own. */
export interface NotesRange {
  /** Normalised. */
  readonly name: string;
  readonly versions: Sides<string>;
}

const LONGEST_NOTE = 20_000;
const MOST_NOTES = 100;

export function isInRange(version: string, { versions }: NotesRange): boolean {
  const toNew = compareVersionTexts(version, versions.new.replace(/\+.*/, ""));
  return versions.old === null ? toNew === 0 : toNew <= 0 && compareVersionTexts(version, versions.old) > 0;
}

/** `urlOf` gives the address of a line of the changelog. */
export function notesIn(changelog: string, range: NotesRange, urlOf: (line: number) => string | null): ReleaseNote[] {
  const sections = sectionsOf(changelog, range.name).filter(({ version }) => isInRange(version, range));
  return mergeNotes(sections.map(({ version, text, line }) => ({ version, text, url: urlOf(line) })));
}

/** One note a version, the latest version first. Where two are given for one, the earlier in the list stands. */
export function mergeNotes(notes: readonly ReleaseNote[]): ReleaseNote[] {
  return distinct(notes, ({ version }) => versionKey(version))
    .sort((a, b) => compareVersionTexts(b.version, a.version))
    .slice(0, MOST_NOTES)
    .map((note) => ({ ...note, text: shorten(note.text, LONGEST_NOTE) }));
}
