import { encodePath } from "../../model/links.js";
import type { Advisory, PackageReview, Profile } from "../../model/review.js";
import { quote, quoteSome, type Sentence, shorten } from "../../model/text.js";
import { findingLine, findingNotices } from "./findings.js";
import type { Line } from "./line.js";

const EFFECTS = { introduced: "Brings in", fixed: "Fixes", remains: "Still has" } as const;
const MOST_NAMES = 12;
const SUMMARY_LENGTH = 160;

/** What is worth knowing of a package and needs no look, the most useful first. */
export function factsOf(pkg: PackageReview, page?: string | null): Line[] {
  const infos = pkg.findings.filter(({ severity }) => severity === "info");
  const effects = Object.keys(EFFECTS);
  return [
    ...(pkg.withheld ? [["Its contents are not shown: the package is private, and this repository is public."]] : []),
    ...pkg.notes.map((note) => [note]),
    ...(pkg.profile && !pkg.withheld ? [[profileText(pkg.profile)]] : []),
    ...pkg.advisories.toSorted((a, b) => effects.indexOf(a.effect) - effects.indexOf(b.effect)).map(advisoryLine),
    ...pkg.ignoredFindings.map((finding) => {
      return [`Ignored, because ${quote(finding.reason)}: `, ...findingLine(finding, page)];
    }),
    ...findingNotices(infos, page).map(({ line }) => line),
  ];
}

function profileText({ importNames, dependencies, license }: Profile): Sentence {
  return [
    importNames.length > 0 ? `Provides ${quoteSome(importNames, MOST_NAMES)}.` : "Provides nothing to import.",
    dependencies.length > 0 ? `Requires ${quoteSome(dependencies, MOST_NAMES)}.` : "Requires no other package.",
    license === null ? "States no licence." : `Licence: ${quote(license)}.`,
  ].join(" ");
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
