import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import { type ParsedFilename, parseFilename } from "../../python/filename.js";
import { normalizeName } from "../../python/name.js";
import { type IndexConfig, isPypi } from "../config.js";
import { createShare } from "../../model/concurrency.js";
import { hostOf, resolveLink, UnlistedHostError } from "../http/access.js";
import type { Document, GetDocument } from "../http/documents.js";
import type { Route } from "../routing.js";
import { parseJsonPage } from "./json-page.js";
import type { Page, PageFile } from "./page.js";

/** A project as one index currently lists it. */
export interface Project extends Pick<Page, "status" | "statusReason" | "versions"> {
  readonly route: Route;
  /** Its wheels and sdists, by the version as written in their file names. */
  readonly releases: ReadonlyMap<string, readonly ListedFile[]>;
}

export interface ListedFile extends PageFile {
  readonly parsed: ParsedFilename;
  readonly route: Route;
  /** The base URL for its relative links. */
  readonly base: URL;
}

/** Returns null when the index has no such project, and "forwarded" when it redirects to the public index. */
export type GetProject = (
  route: Route,
  signal: AbortSignal | undefined,
  isOneOff: boolean,
) => Promise<Project | "forwarded" | null>;

const JSON_TYPES = ["application/vnd.pypi.simple.v1+json", "application/vnd.pypi.simple.latest+json"];
const HTML_TYPES = ["application/vnd.pypi.simple.v1+html", "application/vnd.pypi.simple.latest+html", "text/html"];
const ACCEPT = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html; q=0.1, text/html; q=0.01";
/** At an index's short URL (without `+simple/`), devpi sends a web page unless the user agent names an installer. */
const INSTALLER_USER_AGENT = "(compatible; pip/25)";

export function createProjects(getDocument: GetDocument, { defaultIndex, userAgent }: IndexConfig): GetProject {
  const share = createShare<Project | "forwarded" | null>();
  return (route, callerSignal, isOneOff) =>
    share(`${route.scope} ${route.name}`, callerSignal, async (signal) => {
      const { index, scope, name } = route;
      const url = new URL(`./${name}/`, index.url);
      const headers = isPypi(url) ? undefined : { "user-agent": `${userAgent} ${INSTALLER_USER_AGENT}` };
      const request = { service: index, scope, url, accept: ACCEPT, headers, subject: quote(name), signal, isOneOff };
      try {
        return await getDocument({ ...request, limit: "indexPageBytes" }, (document) => readProject(document, route));
      } catch (error) {
        // GitLab and pypiserver redirect to PyPI for projects that they do not have.
        const target = error instanceof UnlistedHostError && error.url;
        if (target && (isPypi(target) || target.href.startsWith(defaultIndex.url))) return "forwarded";
        if (error instanceof WheelwatchError && error.code === "not-found") return null;
        throw error;
      }
    });
}

async function readProject({ url, type, text, isUnframed }: Document, route: Route): Promise<Project | null> {
  const unusable = (what: string) =>
    new WheelwatchError("bad-reply", `${hostOf(url)} sent ${what}`, {
      remedy: "If it is not down, check that its address is that of its simple API, which mostly ends in `/simple/`.",
      retryable: true,
    });
  const isHtml = HTML_TYPES.includes(type);
  if (!isHtml && !JSON_TYPES.includes(type)) {
    throw unusable(`${type ? quote(type) : "a reply with no type"} in place of an index page`);
  }
  if (isHtml && isUnframed && /<body/i.test(text) && !/<\/body/i.test(text)) throw unusable("a page that is cut short");
  const page = isHtml ? (await import("./html-page.js")).parseHtmlPage(text) : parseJsonPage(text);
  if (!page) throw unusable("JSON that is broken, or is no index page");
  const version = page.apiVersion?.trim() ?? "1.0";
  if (version.split(".")[0] !== "1") {
    const message = `${hostOf(url)} speaks version ${quote(version)} of the simple API, and only 1.x is known`;
    throw new WheelwatchError("bad-reply", message);
  }
  const project = projectOf(page, url, route);
  if (project || !isHtml || page.apiVersion || isAboutProject(text, route.name)) return project;
  throw unusable("a web page in place of an index page, as for maintenance or signing in");
}

/** Some servers send an empty list instead of a 404. Such a page is blank, names the project, or says "not found". */
function isAboutProject(html: string, name: string): boolean {
  const words = html.replaceAll(/<[^<>]*>/g, " ").trim();
  return (
    words === "" ||
    /not found|no such/i.test(words) ||
    words.split(/[^\w.-]+/).some((word) => normalizeName(word) === name)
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
    release.push({ ...file, parsed, route, base, ...(!route.index.hasUploadTimes && { uploaded: undefined }) });
    releases.set(parsed.version, release);
  }
  if (releases.size === 0 && page.versions.length === 0 && page.status === undefined) return null;
  const { statusReason, versions } = page;
  return { route, status: page.status?.trim().toLowerCase(), statusReason, versions, releases };
}
