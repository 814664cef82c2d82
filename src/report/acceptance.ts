import type { Finding } from "../model/finding.js";
import { distinct } from "../model/group.js";
import type { PackageReview, Review } from "../model/review.js";
import { type FailLevel, type FindingIgnore, UNSCANNED } from "../model/settings.js";
import { failsGate, meetsLevel } from "../model/verdict.js";
import { jsonEscape, replaceInvisible } from "./visible.js";

/** With more names and files than this, one broad entry is suggested for all the uses. */
const MAX_USES = 5;
const REASON = "Say why this is fine here.";

/** The severity at which a review fails, and the file in which a finding can be accepted. */
export interface Gate {
  readonly level: FailLevel;
  /** The repository's settings file. */
  readonly path: string;
}

type Entry = Omit<FindingIgnore, "reason" | "ended">;

/**
 * The YAML settings that would accept everything that fails at this level, with each entry as narrow as possible. It is
 * empty when settings can accept none of the failures, such as a file that does not parse.
 */
export function acceptanceYaml(review: Review, level: FailLevel): string {
  const failing = (findings: readonly Finding[]) => findings.filter((finding) => meetsLevel(finding, level));
  const entries = [
    ...failing(review.findings).flatMap(({ rule, names = [] }) => names.map((name) => ({ rule, package: name }))),
    ...review.packages.flatMap((pkg) => {
      const isUnscanned = pkg.notChecked.some((gap) => gap.unscanned && failsGate(gap));
      const own: Entry[] = failing(pkg.findings).flatMap(({ rule }) =>
        usesToIgnore(pkg, rule).map((use) => ({ rule, ...use })),
      );
      if (isUnscanned) own.push({ rule: UNSCANNED });
      return own.map(({ rule, ...use }) => ({ rule, package: pkg.name, version: pkg.to?.version, ...use }));
    }),
  ];
  const items = [...new Set(entries.map(yamlItem))];
  return items.length === 0 ? "" : `ignore:\n  findings:\n${items.join("")}`;
}

function usesToIgnore(pkg: PackageReview, rule: Finding["rule"]): Pick<Entry, "name" | "path">[] {
  const lines = rule === "breaks-usage" ? pkg.impact : rule === "may-break-usage" ? pkg.possibleImpact : [];
  const uses = distinct(
    lines.map(({ name, file }) => ({ name, path: file })),
    (use) => JSON.stringify(use),
  );
  return uses.length > 0 && uses.length <= MAX_USES ? uses : [{}];
}

function yamlItem(entry: Entry): string {
  const fields = Object.entries(entry).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${yamlScalar(value)}`,
  );
  return `    - ${[...fields, `reason: ${REASON}`].join("\n      ")}\n`;
}

/** Quotes any text that YAML could read as a number, a boolean or YAML syntax. */
function yamlScalar(text: string): string {
  const isPlain = /^[a-z_][\w./-]*$/i.test(text) && !/^(?:y|n|yes|no|on|off|true|false|null|e\d+)$/i.test(text);
  return isPlain ? text : replaceInvisible(JSON.stringify(text), jsonEscape);
}
