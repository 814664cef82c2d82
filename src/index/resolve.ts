import type { Pin } from "../model/bumps.js";
import { WheelwatchError } from "../model/errors.js";
import type { Finding, NotChecked } from "../model/finding.js";
import { quote } from "../model/text.js";
import { normalizeName } from "../python/name.js";
import type { Resolution, ResolveRequest } from "./catalog.js";
import { absenceError, type FindProject, isComplete, lookUp, missedIndexes } from "./choice/lookup.js";
import { type Choice, choosePair } from "./choice/pair.js";
import { wheelsOf } from "./choice/ranking.js";
import { mayBePrivate, type Release, releaseOf, remoteFile, satisfiesPin } from "./choice/release.js";
import { baseUrl } from "./config.js";
import { gap } from "./http/failures.js";
import type { Router } from "./routing.js";
import { lateFiles, youngRelease } from "./findings/dates.js";
import { lostWheelRows, wheelLost } from "./findings/lost-wheels.js";
import { attestationLost } from "./findings/provenance.js";
import type { Project } from "./simple/project.js";
import {
  indexChanged,
  leftToPublicIndex,
  lockAgainstIndex,
  type Origin,
  statusNotes,
  withdrawn,
  yanked,
} from "./findings/release-status.js";

export interface ResolveContext {
  readonly router: Router;
  readonly findProject: FindProject;
  readonly now: () => number;
}

export async function resolve(request: ResolveRequest, context: ResolveContext): Promise<Resolution> {
  const { name, from, to } = request;
  const { router, findProject } = context;
  // An old, unused fork on a private index does not make a public package's name private.
  const isWanted = ({ releases }: Project) =>
    !from || [...releases.keys()].some((version) => [from, to].some((pin) => satisfiesPin(pin.version, version)));
  const find = async (pin: Pin) =>
    releaseOf(pin, await lookUp(normalizeName(name), router.route(name, pin.source), findProject, isWanted));
  try {
    // Both versions are routed before any request, so that a name which is private for one of them never reaches a
    // public index.
    for (const pin of [to, from]) if (pin) router.route(name, pin.source);
  } catch (error) {
    return {
      outcome: "failed",
      private: true,
      isOnDefaultIndex: false,
      findings: declaredIndexChanged(request, router),
      notChecked: [gap(quote(name), error)],
    };
  }
  const [old, next] = await Promise.all([from && find(from), find(to)]);
  try {
    return resolved(request, old, next, context.now());
  } catch (error) {
    return failed(request, old, next, gap(quote(name), error), router);
  }
}

function failed(
  request: ResolveRequest,
  from: Release | null,
  to: Release,
  cause: NotChecked,
  router: Router,
): Resolution {
  const releases = from ? [from, to] : [to];
  const alone = choosePair(null, to, request.target);
  return {
    outcome: "failed",
    // A package that was not found could be on any of the indexes, especially one that was not asked.
    private: releases.some(({ lookup }) => lookup.skipped.length > 0 || lookup.routes.some((route) => route.private)),
    isOnDefaultIndex: to.lookup.projects.some(({ route }) => route.isDefault),
    findings: [
      ...withdrawn(to),
      ...leftToPublicIndex(to),
      ...(alone ? yanked(to, alone.to) : []),
      ...declaredIndexChanged(request, router),
    ],
    notChecked: [cause, ...missedIndexGaps(releases).filter(({ why }) => why !== cause.why)],
  };
}

function resolved(request: ResolveRequest, from: Release | null, to: Release, now: number): Resolution {
  const { target } = request;
  const releases = from ? [from, to] : [to];
  const choice = choose(request, from, to);
  const [oldFile, newFile] = [from && choice.from && remoteFile(choice.from, from), remoteFile(choice.to, to)];
  return {
    outcome: "resolved",
    private: [choice.from, choice.to].some((file) => file?.route.private) || releases.some(mayBePrivate),
    from: oldFile,
    to: newFile,
    notes: [...choice.notes, ...statusNotes(from, to, choice)],
    hasChoice: releases.some(({ listed }) => wheelsOf(listed).length > 1),
    metadata: from ? lostWheelRows(from, to) : [],
    findings: [
      ...withdrawn(to),
      ...yanked(to, choice.to),
      ...(choice.from ? indexChanged(choice.from.route, choice.to.route) : []),
      ...lockAgainstIndex(to, choice.to),
      ...(from ? wheelLost(from, to, target) : []),
      ...(oldFile ? attestationLost(oldFile, newFile) : []),
      ...lateFiles(to, choice.to, target),
      ...youngRelease(to, now),
    ],
    notChecked: [...missedIndexGaps(releases), ...choice.notChecked],
  };
}

function choose({ filenames, target }: ResolveRequest, from: Release | null, to: Release): Choice {
  const only = (release: Release, filename: string | null | undefined): Release => {
    const available = filename ? release.available.filter((file) => file.filename === filename) : release.available;
    if (available.length > 0) return { ...release, available };
    const wanted = quote(filename ?? `${release.lookup.name} ${release.version}`);
    throw missing(release, filename ? `file named ${wanted}` : `wheel or sdist of ${wanted}`);
  };
  const after = only(to, filenames?.to);
  const choice = choosePair(from && only(from, filenames?.from), after, target);
  if (!choice) throw missing(to, "file that can be read");
  return filenames ? { ...choice, notes: [] } : choice;
}

function missing({ lookup }: Release, lacking: string): WheelwatchError {
  const quarantined = isComplete(lookup) && lookup.projects.some(({ status }) => status === "quarantined");
  return quarantined
    ? new WheelwatchError("not-found", `${quote(lookup.name)} is quarantined, and the index lists none of its files`)
    : absenceError(lookup, lacking);
}

function missedIndexGaps(releases: readonly Release[]): NotChecked[] {
  return [
    ...new Map(releases.flatMap(({ lookup }) => missedIndexes(lookup)).map((entry) => [entry.what, entry])).values(),
  ];
}

/** A change of index is worth reporting even when nothing could be compared. */
function declaredIndexChanged({ name, from, to }: ResolveRequest, router: Router): Finding[] {
  const originOf = ({ source }: Pin): Origin | undefined => {
    try {
      const { routes, skipped } = router.route(name, source);
      return routes.length + skipped.length === 1 ? routes[0] : undefined;
    } catch {
      return source.kind === "index" ? (baseUrl(source.url) ?? source.url) : undefined;
    }
  };
  const [before, after] = [from && originOf(from), originOf(to)];
  return before && after ? indexChanged(before, after) : [];
}
