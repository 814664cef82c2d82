import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import { type ParsedFilename, parseFilename } from "../../python/filename.js";
import { isPypi } from "../config.js";
import { createShare } from "../http/abort.js";
import { hostOf, resolveLink, UnlistedHostError } from "../http/access.js";
import type { Document, GetDocument } from "../http/documents.js";
import type { Route } from "../routing.js";
import { parseJsonPage } from "./json-page.js";
import type { Page, PageFile } from "./page.js";

/** What one index says of a project today. */
export interface Project extends Pick<Page, "status" | "statusReason" | "versions"> {
  readonly route: Route;
  /** Its wheels and sdists, by their version as they spell it. */
  readonly releases: ReadonlyMap<string, readonly ListedFile[]>;
}

export interface ListedFile extends PageFile {
  readonly parsed: ParsedFilename;
  readonly route: Route;
  /** What its links resolve against. */
  readonly base: URL;
}

/** Null when the index has no such project. */
export type GetProject = (route: Route, signal: AbortSignal | undefined) => Promise<Project | null>;

const JSON_TYPES = ["application/vnd.pypi.simple.v1+json", "application/vnd.pypi.simple.latest+json"];
const HTML_TYPES = ["application/vnd.pypi.simple.v1+html", "application/vnd.pypi.simple.latest+html", "text/html"];
const ACCEPT = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html; q=0.1, text/html; q=0.01";

export function createProjects(getDocument: GetDocument): GetProject {
  const share = createShare<Project | null>();
  return (route, callerSignal) =>
    share(`${route.scope} ${route.name}`, callerSignal, async (signal) => {
      const { index, scope, name } = route;
      const url = new URL(`./${name}/`, index.url);
      const request = { service: index, scope, url, accept: ACCEPT, subject: quote(name), signal };
      try {
        const document = await getDocument({ ...request, limit: "indexPageBytes" });
        return projectOf(await parsePage(document), document.url, route);
      } catch (error) {
        if (meansAbsent(error, route)) return null;
        throw error;
      }
    });
}

/** pypiserver and GitLab redirect to PyPI for what they lack. That would be a namesake, and the name stays with us. */
function meansAbsent(error: unknown, route: Route): boolean {
  if (error instanceof UnlistedHostError) return !route.isDefault && isPypi(error.url);
  return error instanceof WheelwatchError && error.code === "not-found";
}

async function parsePage({ url, type, text }: Document): Promise<Page> {
  const refuse = (what: string) =>
    new WheelwatchError("bad-reply", `${hostOf(url)} sent ${what}`, {
      remedy: "Check that the index's address is that of its simple API, which mostly ends in `/simple/`.",
    });
  const isHtml = HTML_TYPES.includes(type);
  if (!isHtml && !JSON_TYPES.includes(type))
    throw refuse(`${type ? quote(type) : "a reply with no type"} in place of an index page`);
  const page = isHtml ? (await import("./html-page.js")).parseHtmlPage(text) : parseJsonPage(text);
  if (!page) throw refuse("JSON that is broken, or is no index page");
  const version = page.apiVersion?.trim() ?? "1.0";
  if (version.split(".")[0] === "1") return page;
  throw new WheelwatchError(
    "bad-reply",
    `${hostOf(url)} speaks version ${quote(version)} of the simple API, and only 1.x is known`,
  );
}

function projectOf(page: Page, url: URL, route: Route): Project | null {
  const base = resolveLink(page.base ?? "", url) ?? url;
  const releases = new Map<string, ListedFile[]>();
  const seen = new Set<string>();
  for (const file of page.files) {
    const parsed = parseFilename(file.filename, route.name);
    if (parsed?.name !== route.name || seen.has(file.filename)) continue;
    seen.add(file.filename);
    const release = releases.get(parsed.version) ?? [];
    release.push({ ...file, parsed, route, base });
    releases.set(parsed.version, release);
  }
  // Some servers send an empty page, or a sign-in form, where others send 404.
  if (releases.size === 0 && page.versions.length === 0 && page.status === undefined) return null;
  const { statusReason, versions } = page;
  return { route, status: page.status?.trim().toLowerCase(), statusReason, versions, releases };
}
