// Words for the lines that an update breaks or deprecates, in the repository and in the packages that it pins.
import type { Dependent, Deprecation, Impact, ImpactKind } from "../../model/api.js";
import type { Location } from "../../model/bumps.js";
import { distinct, groupBy } from "../../model/group.js";
import { pageFragment, type ReportLinks } from "../../model/links.js";
import type { PackageReview } from "../../model/review.js";
import { byText, quote } from "../../model/text.js";
import { type Break, nameList, type DiffPageUrl, predicateOf, remedyLine } from "./api.js";
import { versionText } from "./figures.js";
import { type Line, listOf, sentenceOf } from "./line.js";

const MAX_PLACES = 8;
const MAX_DEPENDENT_PLACES = 2;
const MAX_CLAUSES = 3;
/** Longer signatures hide the difference that they are meant to show. */
const SIGNATURE_LENGTH = 90;

/** The uses that one bullet describes. */
export type Cause = readonly [Impact, ...Impact[]];

/** Each line of the repository is in one cause, and lines that break for the same reason share it. */
export function causesOf(uses: readonly Impact[]): Cause[] {
  const lines = groupBy(uses, placeKey).values();
  const causes = groupBy(lines, (line) => [...new Set(line.map(reasonOf))].sort(byText).join("\n"));
  return [...causes.values()].map(([first, ...others]) => [...first, ...others.flat()]);
}

/** A keyword removed from many functions counts as one reason, and so does a definition with many names. */
function reasonOf({ name, kind, parameter, definition, replacement }: Impact): string {
  const defined = definition ? `${definition.path}:${definition.line} ${name.split(".").at(-1)}` : name;
  return [kind, parameter, kind === "parameter-removed" ? replacement : defined].join(" ");
}

export function countLines(uses: readonly Location[]): number {
  return new Set(uses.map(placeKey)).size;
}

function placeKey({ file, line }: Location): string {
  return `${file}:${line}`;
}

/** "`app.py:2` uses `demo.old`, which is gone. Use `demo.new`." */
export function causeLine(pkg: PackageReview, links: ReportLinks, uses: Cause, certain: boolean): Line {
  const places = distinct(uses, placeKey);
  const verbs = new Set(uses.map(({ kind }) => verbOf(kind)));
  const [verb = "use"] = verbs.size === 1 ? verbs : [];
  const inflected = certain ? verb + (places.length === 1 ? "s" : "") : `may ${verb}`;
  return [
    ...placesLine(places, links, MAX_PLACES),
    ` ${inflected} `,
    ...clausesOf(pkg, links.fullDiff?.(pkg), uses),
    ".",
    ...remedyLine(uses, fixLine(uses)),
  ];
}

function verbOf(kind: ImpactKind): string {
  if (kind.startsWith("override-")) return "override";
  return kind.startsWith("parameter-") || kind === "return-changed" ? "call" : "use";
}

/** "`a` and `b`, which are gone, and `f`, which no longer takes `c`" */
function clausesOf(pkg: PackageReview, page: DiffPageUrl, breaks: readonly Break[]): Line {
  const byName = groupBy(breaks, ({ name }) => name).values();
  const alike = groupBy(byName, (own) => sentenceOf(predicateOf(own)));
  const clauses = [...alike.values()].map((group, index): Line => {
    const [own] = group;
    const names = group.map(([first]) => first);
    const signature = group.length === 1 ? signatureOf(own) : undefined;
    // Where several things changed in one call, the two signatures say it in fewer words.
    const hasSeveralKinds = new Set(own.map(({ kind }) => kind)).size > 1;
    const predicate = predicateOf(own, names.length);
    const described = !signature ? predicate : hasSeveralKinds ? [signature] : [...predicate, `: it ${signature}`];
    return [...nameList(pkg, page, names), ", which ", ...described, index === alike.size - 2 ? "," : ""];
  });
  return listOf(clauses, MAX_CLAUSES);
}

function signatureOf(breaks: readonly Break[]): string | undefined {
  const { from = "", to = "" } = breaks.find(({ signature }) => signature)?.signature ?? {};
  const isShown = from !== to && Math.max(from.length, to.length) <= SIGNATURE_LENGTH;
  return isShown ? `was ${quote(from)} and is now ${quote(to)}` : undefined;
}

function fixLine(uses: Cause): Line {
  const all = countLines(uses);
  const fixableLines = all - countLines(uses.filter(({ fixable }) => !fixable));
  if (fixableLines === 0) return [];
  const what = fixableLines < all ? `${fixableLines} of these ${all} lines` : all === 1 ? "this line" : "these lines";
  return [` \`wheelwatch fix\` mends ${what}.`];
}

/** The dependents that break in code that the repository can reach or, if `reached` is false, all the others. */
export function dependentsOf({ dependents }: PackageReview, reached: boolean): Dependent[] {
  return dependents.filter(({ uses }) => uses.some((use) => use.reached) === reached);
}

/** "`plugin` 0.6.2 fails on import: `plugin/a.py:3` uses `demo.old`, which is gone. Its 0.6.3 does not." */
export function dependentLine(
  pkg: PackageReview,
  page: DiffPageUrl,
  { name, version, uses, fixedIn }: Dependent,
): Line {
  const reached = uses.filter((use) => use.reached);
  const atImport = reached.filter(({ when }) => when === "import");
  const described = [atImport, reached].find((some) => some.length > 0) ?? uses;
  const places = distinct(described, placeKey);
  const how =
    atImport.length > 0
      ? "fails on import"
      : reached.length > 0
        ? "fails when it is called"
        : "breaks in code that this repository does not seem to reach";
  return [
    `${quote(name)} ${versionText(version)} ${how}: `,
    ...placesLine(places, {}, MAX_DEPENDENT_PLACES),
    places.length === 1 ? " uses " : " use ",
    ...clausesOf(pkg, page, described),
    fixedIn === undefined ? "." : `. Its ${versionText(fixedIn)} does not.`,
  ];
}

/** "`app.py:2` uses `demo.old`, which is now deprecated.", or without a use "`demo.old` is now deprecated." */
export function deprecationLine(pkg: PackageReview, links: ReportLinks, deprecation: Deprecation): Line {
  const { name, parameter, definition } = deprecation;
  const page = links.fullDiff?.(pkg);
  const href = page && definition ? page + pageFragment(definition.path, definition.line) : undefined;
  const subject = [parameter === undefined ? "" : `${quote(parameter)} of `, { text: quote(name), href }];
  const places = distinct(deprecation.uses, placeKey);
  const used = [...placesLine(places, links, MAX_PLACES), places.length === 1 ? " uses " : " use "];
  const described = places.length > 0 ? [...used, ...subject, ", which"] : subject;
  return [...described, " is now deprecated.", ...remedyLine([deprecation])];
}

/** "`a.py:1`, `:7` and `b.py:2`" */
export function placesLine(places: readonly Location[], { source }: ReportLinks, most: number): Line {
  const links = places.map(({ file, line }, index) => {
    const isSameFile = line !== undefined && places[index - 1]?.file === file;
    return [{ text: placeText({ file: isSameFile ? "" : file, line }), href: source?.(file, line) }];
  });
  return listOf(links, most);
}

export function placeText({ file, line }: Location): string {
  return quote(line === undefined ? file : `${file}:${line}`);
}
