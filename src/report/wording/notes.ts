// Facts about a package that are worth knowing but need no action.
import { groupBy } from "../../model/group.js";
import { encodePath } from "../../model/links.js";
import type { Advisory, PackageReview, Profile } from "../../model/review.js";
import type { RuleId } from "../../model/rules.js";
import { quote, shorten } from "../../model/text.js";
import type { DiffPageUrl } from "./api.js";
import { findingLine, findingNotices } from "./findings.js";
import { blindSpotsOf, gapLine } from "./gaps.js";
import { type Line, quoteList } from "./line.js";
import { dependentLine, dependentsOf } from "./uses.js";

const EFFECTS = { introduced: "Brings in", fixed: "Fixes", remains: "Still has" } as const;
const MAX_NAMES = 12;
const MAX_PATHS = 3;
const SUMMARY_LENGTH = 160;

/** What a reader must know to understand the rest: that the contents are private, or what a new package is. */
export function introLinesOf(pkg: PackageReview): Line[] {
  return [
    ...(pkg.withheld ? [["Its contents are not shown: the package is private, and this repository is public."]] : []),
    ...(pkg.profile && !pkg.withheld ? [profileLine(pkg.profile)] : []),
  ];
}

/** A package's notes, the most useful first. Metadata changes are worded separately, by `metadataSentences`. */
export function notesOf(pkg: PackageReview, page?: DiffPageUrl): Line[] {
  const unreached = dependentsOf(pkg, false);
  // These findings are left out when they would only summarise a list that is shown in full.
  const detailed: Partial<Record<RuleId, readonly unknown[]>> = {
    "deprecated-usage": pkg.deprecated,
    "may-break-usage": pkg.possibleImpact,
    "breaks-dependent": unreached,
  };
  const infos = pkg.findings.filter(({ severity, rule }) => severity === "info" && !detailed[rule]?.length);
  const effects = Object.keys(EFFECTS);
  return [
    ...pkg.advisories.toSorted((a, b) => effects.indexOf(a.effect) - effects.indexOf(b.effect)).map(advisoryLine),
    ...pkg.ignoredFindings.map((finding) => {
      return [`Ignored, because ${quote(finding.reason)}: `, ...findingLine(finding, page)];
    }),
    ...unreached.map((each) => dependentLine(pkg, page, each)),
    ...findingNotices(infos, page).map(({ line }) => line),
    ...pkg.notes.map((note) => [note]),
  ];
}

/** What could not be read or matched, where that is unlikely to matter here. */
export function caveatsOf(pkg: PackageReview): Line[] {
  const { source, changelogUrl, isChangelogKnown, releaseNotes } = pkg;
  const differing = [...groupBy(source?.differing ?? [], ({ why }) => why)].map(([why, files]) => {
    const paths = files.map(({ path }) => path);
    return ["Not as in the source repository: ", ...quoteList(paths, MAX_PATHS), " (", why, ")."];
  });
  return [
    ...differing,
    ...blindSpotsOf(pkg).map((gap) => ["Not checked. ", ...gapLine(gap)]),
    ...(changelogUrl && !releaseNotes.some(({ url }) => url)
      ? [
          [
            "It names ",
            { text: quote(changelogUrl), href: isChangelogKnown ? changelogUrl : undefined },
            " as its changelog.",
          ],
        ]
      : []),
  ];
}

function profileLine({ importNames, dependencies, license }: Profile): Line {
  return [
    "Provides ",
    ...(importNames.length > 0 ? quoteList(importNames, MAX_NAMES) : ["nothing to import"]),
    ". Requires ",
    ...(dependencies.length > 0 ? quoteList(dependencies, MAX_NAMES) : ["no other package"]),
    license === null ? ". States no licence." : `. Licence: ${quote(license)}.`,
  ];
}

function advisoryLine({ id, aliases, summary, effect, malware }: Advisory): Line {
  const cve = aliases.find((alias) => alias.startsWith("CVE-"));
  return [
    `${EFFECTS[effect]} ${malware ? "the malware record " : ""}`,
    { text: quote(id), href: `https://osv.dev/vulnerability/${encodePath(id)}` },
    cve === undefined ? "" : ` (${quote(cve)})`,
    summary === "" ? "" : `: ${shorten(summary, SUMMARY_LENGTH)}`,
  ];
}
