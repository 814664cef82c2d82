import { WheelwatchError } from "../../model/errors.js";
import type { NotChecked } from "../../model/finding.js";
import { joinWords, quote, quoteSome } from "../../model/text.js";
import { baseUrl } from "../config.js";
import { hostOf } from "../http/access.js";
import { gap } from "../http/failures.js";
import { NOT_LISTED, type Route, type Routing } from "../routing.js";
import type { Project } from "../simple/project.js";

export type FindProject = (route: Route) => Promise<Project | null>;

/** What the indexes of one source say of a project. */
export interface Lookup extends Routing {
  readonly name: string;
  /** From each index that has it. */
  readonly projects: readonly Project[];
  /** The indexes that gave no answer. */
  readonly failures: readonly { readonly route: Route; readonly error: WheelwatchError }[];
}

/** Asks every index, and pools the answers as pip does. */
export async function lookUp(name: string, routing: Routing, findProject: FindProject): Promise<Lookup> {
  const answers = await Promise.all(
    routing.routes.map(async (route) => {
      try {
        return { projects: [await findProject(route)].filter((project) => project !== null), failures: [] };
      } catch (error) {
        if (!(error instanceof WheelwatchError)) throw error;
        return { projects: [], failures: isBucketMiss(route, error) ? [] : [{ route, error }] };
      }
    }),
  );
  const projects = answers.flatMap((answer) => answer.projects);
  return { ...routing, name, projects, failures: answers.flatMap((answer) => answer.failures) };
}

/** A public index that is a storage bucket, such as PyTorch's, answers 403 for a project that it lacks. */
function isBucketMiss(route: Route, error: WheelwatchError): boolean {
  return !route.isDefault && !route.private && route.index.credentials.size === 0 && error.cause === 403;
}

/** Whether every index that an installer would ask has answered. */
export function isComplete({ unasked, failures }: Lookup): boolean {
  return unasked.length === 0 && failures.length === 0;
}

/** Why the indexes had nothing to offer. `lacking` is what a project that they do have is short of. */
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

/** The indexes that might have had another file. */
export function unheard({ unasked, failures }: Lookup): NotChecked[] {
  const silent = failures.map(({ route, error }) => gap(`the index at ${hostOf(route.index.url)}`, error));
  if (unasked.length === 0) return silent;
  const addresses = quoteSome(
    unasked.map((address) => (address.includes("$") ? address : (baseUrl(address) ?? address))),
  );
  const what = `the extra ${unasked.length === 1 ? "index" : "indexes"} ${addresses}`;
  return [...silent, { what, why: `${unasked.length === 1 ? "it" : "each"} ${NOT_LISTED}` }];
}
