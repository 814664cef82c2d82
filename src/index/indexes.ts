import { setMaxListeners } from "node:events";
import type { Audience } from "../model/review.js";
import type { PackageSource } from "../model/bumps.js";
import { BoundedCache } from "../model/bounded-cache.js";
import { normalizeName } from "../python/name.js";
import type { Catalog, RemoteFile } from "./catalog.js";
import { versionsAfter, wheelFor } from "./choice/installable.js";
import { lookUp } from "./choice/lookup.js";
import { releasesFor } from "./choice/range.js";
import type { IndexConfig } from "./config.js";
import { fetchCoreMetadata } from "./files/core-metadata.js";
import { createDownloader, type DownloadOptions } from "./files/download.js";
import { openRanges } from "./files/ranges.js";
import { createDownloadCache } from "./files/download-cache.js";
import { createHttp, type Http } from "./http/client.js";
import { createDocuments } from "./http/documents.js";
import { findAdvisories } from "./osv/advisories.js";
import { createOsv } from "./osv/client.js";
import { resolve } from "./resolve.js";
import { createRouter, type Route } from "./routing.js";
import { checkNewDependencies } from "./findings/new-dependencies.js";
import { fetchProvenance } from "./findings/provenance.js";
import { createProjects, type Project } from "./simple/project.js";
import { createStore } from "./store.js";

/** Project pages are kept in memory, since a review needs one again for a pin's metadata, wheel and later releases. */
const REMEMBERED_RELEASES = 5_000;
const OSV_IS_OFF = { what: "advisories", why: "`WHEELWATCH_OSV_URL` is `off`", byChoice: true } as const;

/** Each process has one instance. Its catalogs share connections, the cache and the requests in flight. */
export interface Indexes {
  /** For requests to other services, under the same proxy and time limits. */
  readonly http: Http;
  /** Catalogs created after this call use the new indexes and credentials. */
  reconfigure(config: IndexConfig): void;
  catalog(audience: Audience, watchers?: DownloadOptions): Catalog;
  close(): Promise<void>;
}

export function createIndexes(config: IndexConfig): Indexes {
  const { cache, now } = config;
  const store = createStore(cache.folder, cache.maxBytes);
  const downloads = createDownloadCache(store, cache.maxBytes);
  const http = createHttp(config);
  const getDocument = createDocuments(http, store);
  const getProject = createProjects(getDocument, config);
  const download = createDownloader(http, store, downloads);
  const osv = config.osv && createOsv(config.osv, getDocument, store);

  let current = config;

  return {
    http,
    reconfigure: (fresh) => void (current = fresh),
    catalog(audience, watchers = {}) {
      const { signal } = watchers;
      // All of a review's requests listen to the same signal, which would exceed Node's default listener limit.
      if (signal) setMaxListeners(0, signal);
      const router = createRouter(current, audience);
      const seen = new BoundedCache<Project>(REMEMBERED_RELEASES);
      const findProject = async (route: Route, isOneOff = false): Promise<Project | null> => {
        const key = `${route.scope} ${route.name} ${route.private}`;
        const project = seen.get(key) ?? (await getProject(route, signal, isOneOff));
        if (project === "forwarded") {
          const onward = router.forwarded(route);
          return onward && findProject(onward, isOneOff);
        }
        if (project && !seen.get(key)) seen.add(key, project, project.releases.size);
        return project;
      };
      const indexOf = ({ scope, project }: RemoteFile) => router.within(scope, project).index;
      const find = async (name: string, source: PackageSource, isOneOff = false) =>
        lookUp(normalizeName(name), router.route(name, source), (route) => findProject(route, isOneOff));
      return {
        resolve: (request) => resolve(request, { router, findProject, now }),
        releasesFor: async ({ name, from, to, source }) => releasesFor(from, to, await find(name, source)),
        wheelFor: async ({ name, pin, target, isOneOff }) =>
          wheelFor(pin, target, await find(name, pin.source, isOneOff)),
        versionsAfter: async ({ name, version, source, target }) =>
          versionsAfter(version, target, await find(name, source)),
        coreMetadata: async (file) => fetchCoreMetadata(http, file, indexOf(file), signal),
        provenance: async (file) => fetchProvenance(getDocument, file, indexOf(file), signal),
        scopeOf: (name, source) =>
          router
            .route(name, source)
            .routes.map(({ scope }) => scope)
            .join(" "),
        download: async (file) => download(file, indexOf(file), watchers),
        openRanges: async (file) => openRanges(http, file, indexOf(file), signal),
        checkNewDependencies: ({ scope }, names) =>
          checkNewDependencies(names, (name) => findProject(router.within(scope, name)), now()),
        advisories: async (questions) =>
          osv
            ? findAdvisories(osv, questions, signal)
            : questions.map(() => ({ advisories: [], findings: [], notChecked: [OSV_IS_OFF] })),
      };
    },
    async close() {
      await Promise.all([http.close(), downloads.close()]);
    },
  };
}
