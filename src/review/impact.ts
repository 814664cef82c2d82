// What the updates do to the repository's own code.
import { lostMembers } from "../usage/member-names.js";
import type { Deprecation, Impact, SourceLine } from "../model/api.js";
import { WheelwatchError } from "../model/errors.js";
import { finding, type Finding, type NotChecked } from "../model/finding.js";
import { distinct, groupBy } from "../model/group.js";
import { plural, quoteSome } from "../model/text.js";
import type { Usage } from "../usage/search-repository.js";
import { gapFrom, addToReview } from "./package/result.js";
import type { OwnCode } from "./own-code.js";
import { cached } from "./result-cache.js";
import type { ComparedUpdate, Draft, ReviewContext } from "./package/review-package.js";
import type { ReviewRequest } from "./reviewer.js";

const WHAT = "this repository's use of what changed";

export async function addImpact(
  drafts: readonly Draft[],
  ownCode: () => Promise<OwnCode>,
  request: ReviewRequest,
  context: ReviewContext,
): Promise<{ drafts: readonly Draft[]; notChecked: readonly NotChecked[] }> {
  const all = drafts.flatMap(({ compared }) => (compared?.comparison.code ? compared : []));
  if (!request.settings.impact || !all.some(({ comparison }) => comparison.code?.hasChanges))
    return { drafts, notChecked: [] };

  try {
    const code = await ownCode();
    const usages = new Map<ComparedUpdate, Usage | undefined>();
    const gaps = new Map<string, NotChecked>();
    for (const round of roundsOf(all)) {
      const { searched, packages, notChecked } = await search(round, code, context);
      searched.forEach((compared, index) => usages.set(compared, packages[index]));
      for (const gap of notChecked) gaps.set(gap.what, gap);
    }
    const isNeeded = usages.size > 0 || all.some(({ comparison }) => comparison.code?.breaks);
    return {
      drafts: drafts.map((draft) => (draft.compared ? withUsage(draft, usages.get(draft.compared), code) : draft)),
      notChecked: isNeeded ? [...code.notChecked, ...gaps.values()] : [],
    };
  } catch (error) {
    context.signal?.throwIfAborted();
    // A rate limit is rethrown, because the caller must wait as long as the server asks.
    if (error instanceof WheelwatchError && error.code === "rate-limited") throw error;
    return { drafts, notChecked: [{ ...gapFrom(WHAT, error), hidesUses: true }] };
  }
}

/** An environment has one release of each package, so two different updates of a package need separate searches. */
function roundsOf(all: readonly ComparedUpdate[]): ComparedUpdate[][] {
  const byName = [...groupBy(all, ({ subject }) => subject.name).values()];
  const count = Math.max(...byName.map(({ length }) => length));
  return Array.from({ length: count }, (_, index) => byName.flatMap((updates) => updates[index] ?? []));
}

async function search(round: readonly ComparedUpdate[], code: OwnCode, { pool, store }: ReviewContext) {
  // The repository may receive an updated package's objects through another package that it imports.
  const intermediariesOf = ({ dependents = [] }: ComparedUpdate) =>
    dependents.filter(({ importNames }) => code.mentions(importNames));
  const isMentioned = (one: ComparedUpdate) => {
    const { code: change, contents } = one.comparison;
    return (
      code.mentions(change?.importNames ?? []) ||
      code.reads(lostMembers(contents.api)) ||
      intermediariesOf(one).length > 0
    );
  };
  const searched = round.filter((one) => one.comparison.code?.hasChanges && isMentioned(one));
  const [first] = searched;
  if (!first) return { searched, packages: [], notChecked: [] };
  // A package that is added may provide a module that another has lost.
  const moved = [...searched, ...round.filter((one) => !one.files.old && isMentioned(one))];
  const isMoved = ({ importNames }: { importNames: readonly string[] }) =>
    moved.some(({ comparison }) => comparison.code?.importNames.join() === importNames.join());
  const intermediaries = distinct(searched.flatMap(intermediariesOf), ({ importNames }) => importNames.join())
    .filter((one) => !isMoved(one))
    .map(({ wheel }) => wheel);
  const versions = otherPinnedVersions(first);
  const { python } = first.target;
  const run = async () => {
    const updates = await Promise.all(
      moved.map(async ({ archives, comparison }) => ({ archives: await archives(), changes: comparison.contents.api })),
    );
    const kept = await Promise.all(intermediaries.map((wheel) => wheel.archive()));
    return pool.run("searchRepository", { files: code.files, installation: { updates, kept, versions, python } });
  };
  const inputs = [
    "usage",
    code.digest,
    [...moved, ...intermediaries].map(({ identity }) => identity),
    [...versions],
    python,
  ];
  return {
    searched,
    ...(await cached(store, inputs, run, ({ notChecked }) => !notChecked.some(({ retryable }) => retryable))),
  };
}

function otherPinnedVersions({ subject: { sites } }: ComparedUpdate): Map<string, string> {
  const neighbours = [...(sites[0]?.neighbours ?? [])];
  return new Map(
    neighbours.flatMap(([name, [only, ...others]]) => (only && others.length === 0 ? [[name, only.version]] : [])),
  );
}

function withUsage(draft: Draft, usage: Usage | undefined, code: OwnCode): Draft {
  const { review, compared } = draft;
  const importers = code.importersOf(compared?.comparison.code?.importNames ?? []);
  const { modules = [], deprecated = [], ...lists } = usage ?? {};
  const keyOf = ({ name, parameter }: Deprecation) => `${name} ${parameter}`;
  const listed = new Map(review.deprecated.map((one) => [keyOf(one), one]));
  const used = new Map(deprecated.map((one) => [keyOf(one), { ...listed.get(keyOf(one)), ...one }]));
  return {
    ...draft,
    review: addToReview(review, {
      ...lists,
      deprecated: [...used.values(), ...review.deprecated.filter((one) => !used.has(keyOf(one)))],
      search: { files: code.files.length, importers, modules },
      findings: usage ? usageFindings(usage) : [],
    }),
  };
}

function usageFindings({ impact, possibleImpact, deprecated }: Usage): Finding[] {
  const describe = (named: readonly Pick<Impact, "name">[], uses: readonly SourceLine[]) => {
    const lines = new Set(uses.map(({ file, line }) => `${file}:${line}`)).size;
    return `${quoteSome([...new Set(named.map(({ name }) => name))])}, used on ${plural(lines, "line")} here.`;
  };
  return [
    impact.length > 0 && finding("breaks-usage", "high", `Breaks ${describe(impact, impact)}`),
    possibleImpact.length > 0 &&
      finding("may-break-usage", "medium", `May break ${describe(possibleImpact, possibleImpact)}`),
    deprecated.length > 0 &&
      finding(
        "deprecated-usage",
        "info",
        `Deprecates ${describe(
          deprecated,
          deprecated.flatMap(({ uses }) => uses),
        )}`,
      ),
  ].filter((one) => one !== false);
}
