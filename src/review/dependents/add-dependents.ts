// What the updates do to the other pinned packages.
import type { Dependent } from "../../model/api.js";
import { finding, type Finding, type NotChecked } from "../../model/finding.js";
import { distinct, groupBy } from "../../model/group.js";
import { byText, joinWords, quote, quoteSome } from "../../model/text.js";
import type { OwnCode } from "../own-code.js";
import { gapFrom, addToReview } from "../package/result.js";
import type { ComparedUpdate, Draft, ReviewContext } from "../package/review-package.js";
import type { ReviewRequest } from "../reviewer.js";
import { type BrokenDependent, type Survey, surveyDependents } from "./broken-dependents.js";
import type { PinGraph, PinGraphs } from "./pin-graph.js";
import { type Requirers, checkRequirers } from "./requirers.js";

/** How the other pins depend on an update, or why that could not be found out. */
export type Relations =
  | {
      readonly graphs: readonly PinGraph[];
      readonly requirers: readonly Requirers[];
      readonly surveys: readonly Survey[];
    }
  | { readonly gap: NotChecked };

/** Null when the update's code was not compared. `code` gives null when the repository's code is not to be searched. */
export async function findRelations(
  update: ComparedUpdate | undefined,
  graphsOf: PinGraphs,
  code: () => Promise<OwnCode | null>,
  { settings }: ReviewRequest,
  context: ReviewContext,
): Promise<Relations | null> {
  if (!update?.comparison.code) return null;
  const isSearched = settings.impact && update.comparison.code.breaks;
  try {
    const graphs = graphsOf(update.subject);
    const requirers = await Promise.all(graphs.map((graph) => checkRequirers(update.subject, graph)));
    const surveys = isSearched
      ? await Promise.all(graphs.map((graph) => surveyDependents(update, graph, code, context)))
      : [];
    return { graphs, requirers, surveys };
  } catch (error) {
    context.signal?.throwIfAborted();
    return { gap: gapFrom("what it does to the other pinned packages", error) };
  }
}

/** `relations` has one item for each draft. */
export function addDependents(
  drafts: readonly Draft[],
  relations: readonly (Relations | null)[],
  { audience }: ReviewRequest,
): Draft[] {
  const isPublicAudience = audience.kind === "repository" && audience.public;
  // The files and later releases of a private package are not for a public comment.
  const isShown = ({ wheel }: BrokenDependent) => !(wheel.isPrivate && isPublicAudience);

  return drafts.map((draft, index) => {
    const [update, found] = [draft.compared, relations[index]];
    if (!update || !found) return draft;
    if ("gap" in found) return { ...draft, review: addToReview(draft.review, { notChecked: [found.gap] }) };
    const { graphs, requirers, surveys } = found;
    const broken = distinct(
      surveys
        .flatMap((survey) => survey.broken)
        .toSorted((a, b) => rankOf(a) - rankOf(b) || byText(a.pin.name, b.pin.name)),
      ({ pin }) => `${pin.name} ${pin.version}`,
    );
    const conflicts = [...new Map(requirers.flatMap((one) => [...one.conflicts]))].filter(
      ([name]) => !reportsConflict(name, update, drafts),
    );
    const review = addToReview(draft.review, {
      requiredBy: [...new Set(requirers.flatMap(({ names }) => names))].sort(byText),
      dependents: broken.filter(isShown).map(dependentOf),
      findings: [
        ...conflicts.map(([, conflict]) => conflict),
        ...findingOf(broken.map((one) => (isShown(one) ? one : { ...one, fixedIn: undefined }))),
      ],
      notChecked: [...gapsOf(update, graphs, surveys), ...surveys.flatMap(({ notChecked }) => notChecked)],
    });
    return { ...draft, review, compared: { ...update, dependents: surveys.flatMap(({ searched }) => searched) } };
  });
}

/** A pin that is also updated may already report the same conflict in its own review. */
function reportsConflict(pin: string, { subject }: ComparedUpdate, drafts: readonly Draft[]): boolean {
  const findings = drafts.flatMap(({ review }) => (review.name === pin ? review.findings : []));
  return findings.some(
    ({ rule, message }) => rule === "pin-conflict" && message.startsWith(`Requires \`${subject.name}`),
  );
}

const SEVERITIES = ["high", "medium", "info"] as const;

function rankOfUse({ reached, when }: BrokenDependent["uses"][number]): number {
  return reached ? Number(when === "call") : 2;
}

function rankOf({ uses }: BrokenDependent): number {
  return uses.reduce((rank, use) => Math.min(rank, rankOfUse(use)), 2);
}

function dependentOf({ pin: { name, version }, uses, fixedIn }: BrokenDependent): Dependent {
  const ordered = uses.toSorted((a, b) => rankOfUse(a) - rankOfUse(b) || byText(a.file, b.file) || a.line - b.line);
  return {
    name,
    version,
    uses: ordered.map(({ name, kind, parameter, file, line, when, reached }) => ({
      name,
      kind,
      parameter,
      file,
      line,
      when,
      reached,
    })),
    ...(fixedIn !== undefined && { fixedIn }),
  };
}

/** `broken` has the most severe first. */
function findingOf(broken: readonly BrokenDependent[]): Finding[] {
  const severity = broken[0] && SEVERITIES[rankOf(broken[0])];
  if (!severity) return [];
  const reported = broken.filter((one) => severity === "info" || rankOf(one) < 2);
  const names = reported.map(
    ({ pin, fixedIn }) => `${quote(pin.name)} ${quote(pin.version)}${fixedIn ? ` (mended in ${quote(fixedIn)})` : ""}`,
  );
  const listed = names.length > 3 ? `${names.slice(0, 3).join(", ")} and ${names.length - 3} more` : joinWords(names);
  const message =
    severity === "info" ? `Breaks code in ${listed} that this repository does not seem to reach.` : `Breaks ${listed}.`;
  return [finding("breaks-dependent", severity, message)];
}

function gapsOf({ subject }: ComparedUpdate, graphs: readonly PinGraph[], surveys: readonly Survey[]): NotChecked[] {
  const failures = new Map([...graphs, ...surveys].flatMap((one) => [...one.failures]));
  failures.delete(subject.name);
  const gaps = [...failures]
    .map(([name, error]) => ({ name, gap: gapFrom("", error) }))
    .sort((a, b) => byText(a.name, b.name));
  return [...groupBy(gaps, ({ gap }) => gap.why).values()].map((group) => {
    const names = group.map(({ name }) => name);
    return { ...group[0].gap, what: `what it does to ${quoteSome(names)}`, names };
  });
}
