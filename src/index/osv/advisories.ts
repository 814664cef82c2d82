import { finding, type Finding, type NotChecked } from "../../model/finding.js";
import type { Advisory } from "../../model/review.js";
import { byText, plural, quote, quoteSome, shorten } from "../../model/text.js";
import { normalizeName } from "../../python/name.js";
import type { AdvisoryAnswer, AdvisoryQuestion } from "../catalog.js";
import { gap } from "../http/failures.js";
import { type Hit, type Osv, type OsvRecord, recordOf } from "./client.js";

type Rated = Advisory & { readonly severe: boolean };

const SUMMARY_LENGTH = 200;
const EFFECTS = ["introduced", "fixed", "remains"];

export async function findAdvisories(
  osv: Osv,
  questions: readonly AdvisoryQuestion[],
  signal: AbortSignal | undefined,
): Promise<AdvisoryAnswer[]> {
  const keyOf = (name: string, version: string | null) => `${normalizeName(name)} ${version}`;
  const queries = new Map(
    questions.flatMap(({ name, from, to }) =>
      [from, to]
        .filter((version) => version !== null)
        .map((version) => [keyOf(name, version), { name: normalizeName(name), version }] as const),
    ),
  );
  let results: Hit[][];
  try {
    results = await osv.query([...queries.values()], signal);
  } catch (error) {
    const outage = gap("advisories", error);
    return questions.map(() => ({ advisories: [], findings: [], notChecked: [outage] }));
  }
  const hits = new Map([...queries.keys()].map((key, at) => [key, results[at] ?? []]));
  const hitsFor = (name: string, version: string | null) =>
    version === null ? [] : (hits.get(keyOf(name, version)) ?? []);
  return Promise.all(
    questions.map(({ name, from, to }) => answer(osv, to, hitsFor(name, from), hitsFor(name, to), signal)),
  );
}

async function answer(
  osv: Osv,
  version: string,
  before: Hit[],
  after: Hit[],
  signal: AbortSignal | undefined,
): Promise<AdvisoryAnswer> {
  const hits = [...new Map([...before, ...after].map((hit) => [hit.id, hit])).values()].sort((a, b) =>
    byText(a.id, b.id),
  );
  const read = await Promise.all(
    hits.map((hit) =>
      osv.record(hit, signal).then(
        (record) => ({ record, gaps: [] }),
        (error: unknown): { record: OsvRecord; gaps: NotChecked[] } => ({
          record: recordOf(hit.id),
          gaps: [gap("the details of some advisories", error)],
        }),
      ),
    ),
  );
  const [old, now] = [new Set(before.map(({ id }) => id)), new Set(after.map(({ id }) => id))];
  const rated = mergeAliases(read.map(({ record }) => record))
    .map((group) => advisoryOf(group, old, now))
    .sort((a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect) || byText(a.id, b.id));
  return {
    advisories: rated.map(({ id, aliases, summary, effect, malware }) => ({ id, aliases, summary, effect, malware })),
    findings: findingsOf(rated, version),
    notChecked: read.flatMap(({ gaps }) => gaps).slice(0, 1),
  };
}

/** Records that share an id or an alias, directly or through others, are one advisory. */
function mergeAliases(records: readonly OsvRecord[]): OsvRecord[][] {
  const byName = new Map<string, OsvRecord[]>();
  for (const record of records) {
    for (const name of [record.id, ...record.aliases]) {
      if (!byName.get(name)?.push(record)) byName.set(name, [record]);
    }
  }
  return records.flatMap((first) => {
    if (!byName.has(first.id)) return [];
    const group = new Set([first]);
    for (const { id, aliases } of group) {
      for (const name of [id, ...aliases]) {
        for (const other of byName.get(name) ?? []) group.add(other);
        byName.delete(name);
      }
    }
    return [[...group]];
  });
}

function advisoryOf(group: readonly OsvRecord[], old: ReadonlySet<string>, now: ReadonlySet<string>): Rated {
  // Chooses the record to show: a malware record if there is one, else GitHub's, which is reviewed and has a summary.
  const preference = ({ id }: OsvRecord) => (id.startsWith("MAL-") ? 0 : id.startsWith("GHSA-") ? 1 : 2);
  const records = group.toSorted((a, b) => preference(a) - preference(b) || byText(a.id, b.id));
  const [id = "", ...aliases] = new Set([
    ...records.map((record) => record.id),
    ...records.flatMap((record) => record.aliases),
  ]);
  const affects = (ids: ReadonlySet<string>) => records.some((record) => ids.has(record.id));
  return {
    id,
    aliases: aliases.sort(byText),
    summary: shorten(records.find(({ summary }) => summary)?.summary ?? "", SUMMARY_LENGTH),
    effect: affects(now) ? (affects(old) ? "remains" : "introduced") : "fixed",
    malware: records.some(({ malware }) => malware),
    severe: records.some(({ severe }) => severe),
  };
}

/** Malware is reported even when the old release was affected too. */
function findingsOf(advisories: readonly Rated[], version: string): Finding[] {
  const malware = advisories.filter((each) => each.malware && each.effect !== "fixed");
  const introduced = advisories.filter((each) => !each.malware && each.effect === "introduced");
  const ids = (some: readonly Rated[]) => quoteSome(some.map(({ id }) => id));
  const summary = introduced[0]?.summary;
  const brought =
    introduced.length === 1
      ? `${ids(introduced)}${summary ? `: ${quote(summary)}` : ""}`
      : `${plural(introduced.length, "advisory", "advisories")}: ${ids(introduced)}`;
  return [
    malware.length > 0 && finding("malware", "high", `${quote(version)} is listed as malware, in ${ids(malware)}.`),
    introduced.length > 0 &&
      finding("advisory", introduced.some(({ severe }) => severe) ? "high" : "medium", `Brings in ${brought}.`),
  ].filter((each) => each !== false);
}
