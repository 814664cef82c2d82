import type { Finding } from "../model/finding.js";
import { distinct } from "../model/group.js";
import type { PackageReview, Review } from "../model/review.js";
import { type FailLevel, type FindingIgnore, UNSCANNED } from "../model/settings.js";
import { failsGate, reaches } from "../model/verdict.js";
import { jsonEscape, replaceUnseen } from "./visible.js";

/** With more names and files than this, one broad entry is suggested for all the uses. */
const MOST_USES = 5;
const REASON = "Say why this is fine here.";

/** What makes a review fail. */
export interface Gate {
  readonly level: FailLevel;
  /** The repository's settings file. */
  readonly path: string;
}

type Entry = Omit<FindingIgnore, "reason" | "ended">;

/**
 * The settings that would accept whatever fails a gate at this level, as plain YAML. Each entry is as narrow as it
 * can be. Empty when settings can accept none of it, as with a file that does not parse.
 */
export function acceptanceYaml(review: Review, level: FailLevel): string {
  const failing = (findings: readonly Finding[]) => findings.filter((finding) => reaches(finding, level));
  const entries = [
    ...failing(review.findings).flatMap(({ rule, names = [] }) => names.map((name) => ({ rule, package: name }))),
    ...review.packages.flatMap((pkg) => {
      const isUnscanned = pkg.notChecked.some((gap) => gap.unscanned && failsGate(gap));
      const own: Entry[] = failing(pkg.findings).flatMap(({ rule }) =>
        usesOf(pkg, rule).map((use) => ({ rule, ...use })),
      );
      if (isUnscanned) own.push({ rule: UNSCANNED });
      return own.map(({ rule, ...use }) => ({ rule, package: pkg.name, version: pkg.to?.version, ...use }));
    }),
  ];
  const items = [...new Set(entries.map(itemOf))];
  return items.length === 0 ? "" : `ignore:\n  findings:\n${items.join("")}`;
}

function usesOf(pkg: PackageReview, rule: Finding["rule"]): Pick<Entry, "name" | "path">[] {
  const lines = rule === "breaks-usage" ? pkg.impact : rule === "may-break-usage" ? pkg.possibleImpact : [];
  const uses = distinct(
    lines.map(({ name, file }) => ({ name, path: file })),
    (use) => JSON.stringify(use),
  );
  return uses.length > 0 && uses.length <= MOST_USES ? uses : [{}];
}

function itemOf(entry: Entry): string {
  const fields = Object.entries(entry).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}: ${scalar(value)}`,
  );
  return `    - ${[...fields, `reason: ${REASON}`].join("\n      ")}\n`;
}

/** Quotes whatever YAML could take for a number, a flag or its own syntax. */
function scalar(text: string): string {
  const isPlain = /^[a-z_][\w./-]*$/i.test(text) && !/^(?:y|n|yes|no|on|off|true|false|null|e\d+)$/i.test(text);
  return isPlain ? text : replaceUnseen(JSON.stringify(text), jsonEscape);
}
