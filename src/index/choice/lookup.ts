import { WheelwatchError } from "../../model/errors.js";
import type { NotChecked } from "../../model/finding.js";
import { distinct } from "../../model/group.js";
import { joinWords, quote, quoteSome } from "../../model/text.js";
import { baseUrl, matchesAny } from "../config.js";
import { hostOf } from "../http/access.js";
import { gap } from "../http/failures.js";
import { NOT_LISTED, type Route, type Routing } from "../routing.js";
import type { Project } from "../simple/project.js";

export type FindProject = (route: Route) => Promise<Project | null>;

/** What the indexes of one package source list for a project. */
export interface Lookup extends Routing {
  readonly name: string;
  /** The project as listed by each index that has it. */
  readonly projects: readonly Project[];
  /** Public indexes that were not asked, since the name is a private one, or may be. */
  readonly withheldFrom: readonly Route[];
  /** The indexes that gave no answer. */
  readonly failures: readonly { readonly route: Route; readonly error: WheelwatchError }[];
}

/**
 * Asks every index, and merges the answers as pip does. Private indexes are asked first, and a name that one of them
 * has, or might have, is never sent to a public index. `isWanted` tells the project in use from an unrelated one with
 * the same name.
 */
export async function lookUp(
  name: string,
  { routes, skipped }: Routing,
  findProject: FindProject,
  isWanted: (project: Project) => boolean = () => true,
): Promise<Lookup> {
  const firstRoutes = routes.filter(mayOwnName);
  const otherRoutes = routes.filter((route) => !mayOwnName(route));
  const first = await ask(firstRoutes, findProject);
  const isPrivate =
    firstRoutes.some(({ index }) => index.ownPackages.length > 0) ||
    first.failures.length > 0 ||
    first.projects.some((project) => project.route.private && isWanted(project));
  const withheldFrom = isPrivate ? otherRoutes.filter((route) => !route.private) : [];
  const second = await ask(
    otherRoutes.filter((route) => !withheldFrom.includes(route)),
    findProject,
  );

  const asked = routes.filter((route) => !withheldFrom.includes(route));
  const orderOf = ({ route }: { route: Route }) => routes.findIndex(({ scope }) => scope === route.scope);
  // An index that forwards the name gives the same project as the default index does.
  const projects = distinct([...first.projects, ...second.projects], ({ route }) => route.scope);
  return {
    name,
    routes: asked,
    skipped,
    withheldFrom,
    projects: projects.sort((a, b) => orderOf(a) - orderOf(b)),
    failures: [...first.failures, ...second.failures],
  };
}

function mayOwnName({ private: isPrivate, index: { ownPackages }, name }: Route): boolean {
  return isPrivate && (ownPackages.length === 0 || matchesAny(ownPackages, name));
}

async function ask(routes: readonly Route[], findProject: FindProject): Promise<Pick<Lookup, "projects" | "failures">> {
  const answers = await Promise.all(
    routes.map(async (route) => {
      try {
        return { projects: [await findProject(route)].filter((project) => project !== null), failures: [] };
      } catch (error) {
        if (!(error instanceof WheelwatchError)) throw error;
        return { projects: [], failures: isBucketNotFound(route, error) ? [] : [{ route, error }] };
      }
    }),
  );
  return {
    projects: answers.flatMap(({ projects }) => projects),
    failures: answers.flatMap(({ failures }) => failures),
  };
}

/** A public index that is a storage bucket, such as PyTorch's, answers 403 for a project that it lacks. */
function isBucketNotFound(route: Route, error: WheelwatchError): boolean {
  return !route.isDefault && !route.private && route.index.credentials.size === 0 && error.cause === 403;
}

/** Whether every index that an installer would ask has answered. */
export function isComplete({ skipped, withheldFrom, failures }: Lookup): boolean {
  return skipped.length === 0 && withheldFrom.length === 0 && failures.length === 0;
}

/** Explains why no file was found. `lacking` says what is missing when an index does have the project. */
export function absenceError({ name, routes, projects, failures }: Lookup, lacking: string): WheelwatchError {
  if (failures[0]) return failures[0].error;
  const hosts = [
    ...new Set(
      (projects.length > 0 ? projects.map(({ route }) => route) : routes).map(({ index }) => hostOf(index.url)),
    ),
  ];
  const verb = hosts.length === 1 ? "lists" : "list";
  return new WheelwatchError(
    "not-found",
    `${joinWords(hosts)} ${verb} no ${projects.length > 0 ? lacking : `project named ${quote(name)}`}`,
  );
}

/** Reports the indexes that failed or were skipped, since they might have had another file. */
export function missedIndexes({ skipped, failures }: Lookup): NotChecked[] {
  const silent = failures.map(({ route, error }) => gap(`the index at ${hostOf(route.index.url)}`, error));
  if (skipped.length === 0) return silent;
  const addresses = quoteSome(
    skipped.map((address) => (address.includes("$") ? address : (baseUrl(address) ?? address))),
  );
  const what = `the extra ${skipped.length === 1 ? "index" : "indexes"} ${addresses}`;
  return [...silent, { what, why: `${skipped.length === 1 ? "it" : "each"} ${NOT_LISTED}` }];
}
