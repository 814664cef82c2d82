// Fields are picked one by one because a released field must stay for good. schemas/report.schema.json describes them.
import type { Impact } from "../model/api.js";
import type { Bumps, Location, OtherChange } from "../model/bumps.js";
import type { Finding, NotChecked } from "../model/finding.js";
import type { PackageReview, ReleaseInfo, Review } from "../model/review.js";
import { type DependencyChange, pinChanges, rangeChanges } from "./dependency-changes.js";
import { jsonEscape, replaceInvisible } from "./visible.js";

const SCHEMA_VERSION = 1;
const REMEDY = ["advice", "replacement", "signature"] as const;

export function packageJson(pkg: PackageReview): string {
  return document(packageFields(pkg));
}

export function reviewJson(review: Review): string {
  return document({
    packages: review.packages.map(packageFields),
    ranges: review.ranges.map((range) => ({ ...changeFields(range), note: range.note })),
    other: review.other.map(otherFields),
    findings: review.findings.map(findingFields),
    ignored: review.ignored,
    notChecked: review.notChecked.map(notCheckedFields),
  });
}

export function bumpsJson(bumps: Bumps): string {
  return document({
    changes: pinChanges(bumps).map(changeFields),
    ranges: rangeChanges(bumps).map(changeFields),
    other: bumps.other.map(otherFields),
    repins: bumps.repins.map(({ kind, names, message, locations }) => {
      return { kind, names, message, locations: locations.map(locationFields) };
    }),
    notChecked: bumps.notChecked.map(notCheckedFields),
  });
}

function document(fields: object): string {
  const json = JSON.stringify({ schemaVersion: SCHEMA_VERSION, ...fields }, null, 2);
  // JSON.stringify leaves C1 controls and bidirectional marks raw, and a terminal would obey them.
  return `${replaceInvisible(json, (character) => (character === "\n" ? character : jsonEscape(character)))}\n`;
}

function pick<T, K extends keyof T>(value: T, ...keys: K[]): object {
  return Object.fromEntries(keys.map((key) => [key, value[key]]));
}

function packageFields(pkg: PackageReview): object {
  return {
    name: pkg.name,
    from: pkg.from && releaseFields(pkg.from),
    to: pkg.to && releaseFields(pkg.to),
    ...pick(pkg, "outcome", "downgrade", "role", "development", "withheld", "notes"),
    locations: pkg.locations.map(locationFields),
    summary: pick(pkg.summary, "added", "removed", "modified", "renamed", "unchanged", "sizeDelta"),
    profile: pkg.profile && pick(pkg.profile, "files", "size", "importNames", "dependencies", "license"),
    findings: pkg.findings.map(findingFields),
    ignoredFindings: pkg.ignoredFindings.map((finding) => ({ ...findingFields(finding), reason: finding.reason })),
    impact: pkg.impact.map(impactFields),
    possibleImpact: pkg.possibleImpact.map(impactFields),
    deprecated: pkg.deprecated.map((each) => ({
      ...pick(each, "name", "parameter", "advice", "replacement"),
      uses: each.uses.map(locationFields),
    })),
    dependents: pkg.dependents.map((each) => ({
      ...pick(each, "name", "version", "fixedIn"),
      uses: each.uses.map((use) => pick(use, "name", "kind", "parameter", "file", "line", "when", "reached")),
    })),
    requiredBy: pkg.requiredBy,
    search: pkg.search && pick(pkg.search, "files", "importers", "modules"),
    source: pkg.source && {
      ...pick(pkg.source, "status", "why", "repository", "commit", "ref", "attested", "compareUrl"),
      differing: pkg.source.differing.map((each) => pick(each, "path", "why")),
    },
    releaseNotes: pkg.releaseNotes.map((note) => pick(note, "version", "text", "url")),
    changelogUrl: pkg.changelogUrl,
    advisories: pkg.advisories.map((advisory) => pick(advisory, "id", "aliases", "summary", "effect", "malware")),
    notChecked: pkg.notChecked.map(notCheckedFields),
    metadata: pkg.metadata.map((change) => pick(change, "field", "from", "to")),
    api: pkg.api.map((change) =>
      pick(change, "kind", "name", "parameter", "base", "aliasOf", "path", "line", ...REMEDY),
    ),
    files: pkg.files.map((file) => pick(file, "status", "path", "oldPath", "oldSize", "newSize", "similarity")),
  };
}

function releaseFields(release: ReleaseInfo): object {
  return pick(release, "version", "filename", "sha256", "trust", "uploaded", "index");
}

function findingFields(finding: Finding): object {
  return pick(finding, "rule", "category", "severity", "message", "path", "line", "evidence");
}

function impactFields(impact: Impact): object {
  return pick(impact, "name", "kind", "parameter", "file", "line", ...REMEDY, "fixable");
}

function changeFields(change: DependencyChange): object {
  return { ...pick(change, "name", "from", "to", "role"), locations: change.locations.map(locationFields) };
}

function otherFields(other: OtherChange): object {
  return { ...pick(other, "name", "why", "from", "to", "compareUrl"), locations: other.locations.map(locationFields) };
}

function locationFields(location: Location): object {
  return pick(location, "file", "line");
}

function notCheckedFields(entry: NotChecked): object {
  return pick(entry, "what", "why");
}
