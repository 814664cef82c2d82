// Splits a changelog into one section for each version. Markdown, reStructuredText and plain text are read alike:
//
//   ## [1.2.0] - 2024-05-01        Version 1.2.0        **1.2.0**        1.2.0 (2024-05-01)
//                                  -------------
import { normalizeName } from "../python/name.js";
import { parseVersion } from "../python/version.js";

export interface Section {
  /** The version as the changelog writes it. */
  readonly version: string;
  readonly text: string;
  /** The line of the section's heading, counted from 1. */
  readonly line: number;
}

interface Heading {
  /** Headings of one level share a style: `##`, the character of an underline, `**`, or "" for a plain line. */
  readonly style: string;
  readonly version: string | undefined;
  /** The heading follows a blank line, and has no word after its version. */
  readonly standsAlone: boolean;
  /** `start` is the index of the heading's first line, and `end` that of the first line after it. */
  readonly start: number;
  readonly end: number;
}

const LONGEST_HEADING = 300;
const UNDERLINE = /^([=\-~^+*#"'`_.])\1{2,}$/;
const VERSION = /(?<![\w.])v?(\d+(?:\.\d+)+(?:[-.]?(?:a|b|c|rc|alpha|beta|post|dev)(?:[-.]?\d+)?)*)(?!\.?\w)/i;
const DATE = /\b(\d{4}-\d\d?-\d\d?|\d\d?\/\d\d?\/\d{4})\b/g;
/** The words that may precede the version in a heading, besides the package's name and a date. */
const LEAD_WORDS = /\b(v|ver|version|released?|notes|changes|changelog|what'?s|new|in|for|of)\b/g;

/** Returns the sections in the order of the text. `name` is the package's normalised name. */
export function sectionsOf(changelog: string, name: string): Section[] {
  const lines = changelog.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const headings = headingsOf(lines, name);
  const versioned = versionHeadings(headings);
  return headings.flatMap((heading, at) => {
    if (heading.version === undefined || !versioned.has(heading)) return [];
    let next = at + 1;
    while (headings[next] && !endsSection(headings[next], heading, versioned)) next++;
    const text = trimSection(lines.slice(heading.end, headings[next]?.start));
    return text === "" ? [] : { version: heading.version, text, line: heading.start + 1 };
  });
}

/**
 * Prose may begin with a version too, so a plain line is a heading only if it stands alone, or if most of the version
 * headings are plain lines.
 */
function versionHeadings(headings: readonly Heading[]): Set<Heading> {
  const all = headings.filter(({ version }) => version !== undefined);
  const areMostlyPlain = 2 * all.filter(({ style }) => style === "").length > all.length;
  return new Set(all.filter(({ style, standsAlone }) => style !== "" || areMostlyPlain || standsAlone));
}

function endsSection(next: Heading | undefined, heading: Heading, versioned: ReadonlySet<Heading>): boolean {
  if (!next || versioned.has(next)) return true;
  // Pasted release notes often contain headings at the version's own level, so in Markdown only a higher level ends a
  // section.
  if (/^#+$/.test(heading.style)) return /^#+$/.test(next.style) && next.style.length < heading.style.length;
  return next.style === heading.style && heading.style.startsWith("under");
}

function headingsOf(lines: readonly string[], name: string): Heading[] {
  const headings: Heading[] = [];
  let isFenced = false;
  for (const [at, line] of lines.entries()) {
    // A row of backticks right below a title is its underline.
    const isFence = /^ {0,3}```(?!`)[^`]*$/.test(line) && headings.at(-1)?.end !== at + 1;
    if (isFence) isFenced = !isFenced;
    if (isFenced || isFence || line.length > LONGEST_HEADING || !/^\S/.test(line) || UNDERLINE.test(line)) continue;

    const hashes = /^#{1,6}(?= )/.exec(line)?.[0];
    const below = lines[at + 1] ?? "";
    const isUnderlined = !hashes && UNDERLINE.test(below) && (below !== "```" || line.length <= 3);
    const isOverlined = isUnderlined && lines[at - 1] === below;
    const underline = isUnderlined ? `under ${below[0]} ${isOverlined}` : undefined;
    const style = hashes ?? underline ?? (line.startsWith("**") ? "**" : "");
    // A bullet that begins with a version is not a heading, unless it uses the role of Sphinx's `releases` extension.
    const version = style === "" && /^[-*+] (?!:release:)/.test(line) ? undefined : versionIn(line, name);
    if (version !== undefined || hashes || isUnderlined) {
      const standsAlone =
        !lines[at - 1] && !/\p{L}/u.test(line.slice(line.indexOf(version ?? "") + (version?.length ?? 0)));
      headings.push({
        style,
        version,
        standsAlone,
        start: isOverlined ? at - 1 : at,
        end: at + (isUnderlined ? 2 : 1),
      });
    }
  }
  return headings;
}

/** A heading such as "Drop Python 3.8" also contains a version, so the words before the version are checked. */
function versionIn(heading: string, name: string): string | undefined {
  const title = heading.replaceAll(/<\/?[a-z][^<>]*>/g, " ");
  const found = VERSION.exec(title);
  if (!found?.[1] || !parseVersion(found[1])) return undefined;
  const lead = title.slice(0, found.index).toLowerCase().replaceAll(DATE, " ").replaceAll(LEAD_WORDS, " ");
  const rest = normalizeName(
    lead
      .replaceAll(/[^\p{L}\d]+/gu, " ")
      .trim()
      .replaceAll(" ", "-"),
  );
  return rest === "" || `-${name}-`.includes(`-${rest}-`) ? found[1] : undefined;
}

/** Trims blank lines from both ends, and trailing markup such as the next heading's anchors and link definitions. */
function trimSection(lines: readonly string[]): string {
  const isEmpty = (line: string) => /^(\.\. _[^`]*:|\.\. _.*: \S+|\[[^\]]+\]: \S+|<a [^>]*><\/a>|-{3,})?$/.test(line);
  const first = lines.findIndex((line) => line !== "");
  return lines.slice(Math.max(first, 0), lines.findLastIndex((line) => !isEmpty(line)) + 1).join("\n");
}
