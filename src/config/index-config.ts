import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unescape } from "node:querystring";
import {
  baseUrl,
  type Credentials,
  type Index,
  type IndexConfig,
  isPypi,
  PYPI_FILE_HOST,
  PYPI_URL,
  type Service,
} from "../index/config.js";
import type { ListEntry } from "../index/list.js";
import { type Netrc, parseNetrc } from "../index/netrc.js";
import { type Environment, readProxySettings } from "../index/proxy.js";
import { codeOf, WheelwatchError } from "../model/errors.js";
import { limit } from "../model/limits.js";
import { decodeText } from "../python/encoding.js";

interface Options {
  readonly mode: "cli" | "server";
  readonly dataDir: string;
}

const OSV_URL = "https://api.osv.dev/";
const CACHE_BYTES = 5_000_000_000;
/** PyTorch's index links to these hosts, and its upload times only say when it last copied each file. */
const PYTORCH = {
  origin: "https://download.pytorch.org",
  fileHosts: ["https://download-r2.pytorch.org", "https://pypi.nvidia.com", PYPI_FILE_HOST],
};
const NO_NETRC = parseNetrc("");

export async function readIndexConfig(env: Environment, { mode, dataDir }: Options): Promise<IndexConfig> {
  const [list, netrc] = await Promise.all([readList(env), mode === "cli" ? readNetrc(env) : NO_NETRC]);
  const address = defaultAddress(env, mode);
  const listed = list.find(({ url }) => canonical(url) === address.url);
  const others = list.filter((entry) => entry !== listed);
  if (mode === "server") others.forEach(requireRepositories);
  const contact = baseUrl(env.WHEELWATCH_PUBLIC_URL ?? "");
  return {
    defaultIndex: defaultIndex(address, listed, netrc),
    otherIndexes: others.map((entry) => indexOf(serviceOf(entry, netrc), entry, entry.public ?? false)),
    pypi: defaultIndex({ url: PYPI_URL }, undefined, NO_NETRC),
    osv: osvService(env),
    proxy: readProxySettings(env),
    userAgent: contact ? `wheelwatch (+${contact})` : "wheelwatch",
    cache: { folder: join(dataDir, "cache", "index"), maxBytes: CACHE_BYTES },
    timing: {
      // Long enough for a DNS resolver to retry once.
      connectMs: 7_000,
      silenceMs: limit("silenceSeconds") * 1000,
      requestMs: limit("requestSeconds") * 1000,
      downloadMs: limit("downloadSeconds") * 1000,
      backoffMs: 200,
    },
    now: Date.now,
  };
}

type Address = Pick<ListEntry, "url" | "credentials" | "fileHosts">;

function defaultAddress(env: Environment, mode: Options["mode"]): Address {
  const variables = ["WHEELWATCH_INDEX_URL", ...(mode === "cli" ? ["UV_DEFAULT_INDEX", "PIP_INDEX_URL"] : [])];
  const variable = variables.find((name) => env[name]?.trim());
  if (variable === undefined) return { url: PYPI_URL };
  // uv lets an index be named, as `name=https://…`.
  const address = addressIn(env[variable]?.trim().replace(/^[\w.-]+=/, "") ?? "", `the default index (${variable})`);
  return { ...address, url: canonical(address.url) };
}

function canonical(url: string): string {
  return isPypi(new URL(url)) ? PYPI_URL : url;
}

/** The value never appears in an error message, since it may contain a password. */
function addressIn(value: string, what: string): Address {
  const url = baseUrl(value);
  const { username = "", password = "", pathname = "", search = "", hash = "" } = URL.parse(value) ?? {};
  // With an unescaped `/`, `?` or `#` in it, part of a password would be read as the host or the port.
  if (url === null || /^\/[^/]*@/.test(pathname) || (search + hash).includes("@")) {
    throw new WheelwatchError("config", `${what} is not a valid http or https address`, {
      remedy: "Write it as https://HOST/PATH/, with any user name and password percent-encoded.",
    });
  }
  return username || password
    ? { url, credentials: { username: unescape(username), password: unescape(password) } }
    : { url };
}

/** The default index is public unless it has credentials. The index list can override that either way. */
function defaultIndex(address: Address, listed: ListEntry | undefined, netrc: Netrc): Index {
  if (address.url === PYPI_URL) {
    const fileHosts = [PYPI_FILE_HOST, ...(listed?.fileHosts ?? [])];
    return indexOf({ url: PYPI_URL, credentials: new Map(), fileHosts }, listed, true);
  }
  const service = serviceOf({ ...listed, ...address }, netrc);
  return indexOf(service, listed, listed?.public ?? service.credentials.size === 0);
}

function indexOf(service: Service, entry: ListEntry | undefined, isPublic: boolean): Index {
  const ownPackages = entry?.privatePackages ?? [];
  const isPyTorch = new URL(service.url).origin === PYTORCH.origin;
  return {
    ...service,
    fileHosts: [...service.fileHosts, ...(isPyTorch ? PYTORCH.fileHosts : [])],
    privatePackages: isPublic ? ownPackages : ["*"],
    ownPackages,
    hasUploadTimes: entry?.uploadTimes ?? !isPyTorch,
    repositories: entry?.repositories ?? ["*"],
  };
}

function serviceOf({ url, credentials: given, fileHosts = [] }: Address, { machines, fallback }: Netrc): Service {
  const credentials = new Map<string, Credentials>();
  const { origin } = new URL(url);
  for (const host of [origin, ...fileHosts].map((each) => new URL(each))) {
    const named = machines.get(host.host) ?? machines.get(host.hostname);
    // As in pip, a user name with no password is used as a token only when .netrc has no entry for the host.
    const own = given?.password ? given : (named ?? given ?? fallback);
    const found = host.origin === origin ? own : machines.get(host.host);
    if (found) credentials.set(host.origin, found);
  }
  return { url, credentials, fileHosts };
}

function osvService(env: Environment): Service | null {
  const value = env.WHEELWATCH_OSV_URL?.trim() || OSV_URL;
  if (value.toLowerCase() === "off") return null;
  const address = addressIn(value, "WHEELWATCH_OSV_URL");
  return serviceOf({ ...address, url: address.url.replace(/\/v1\/$/, "/") }, NO_NETRC);
}

/** Anyone may be able to install the app, so a private index must say which repositories may use it. */
function requireRepositories(entry: ListEntry): void {
  if (entry.repositories || (entry.public && !entry.privatePackages)) return;
  throw new WheelwatchError(
    "config",
    `the index list does not say which repositories may use ${new URL(entry.url).host}`,
    {
      remedy: "Give it `repositories`, such as [my-org/*], or `public: true`.",
    },
  );
}

async function readList(env: Environment): Promise<ListEntry[]> {
  const path = env.WHEELWATCH_INDEXES?.trim();
  if (!path) return [];
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new WheelwatchError("config", `the file that WHEELWATCH_INDEXES names cannot be read (${codeOf(error)})`, {
      remedy: "Set it to the path of the index list.",
    });
  });
  const { parseIndexList } = await import("../index/list.js");
  return parseIndexList(bytes, env);
}

async function readNetrc(env: Environment): Promise<Netrc> {
  const home = env.HOME || env.USERPROFILE;
  const paths = env.NETRC ? [env.NETRC] : home ? [join(home, ".netrc"), join(home, "_netrc")] : [];
  for (const path of paths) {
    const bytes = await readFile(path).catch(() => null);
    if (bytes) return parseNetrc(decodeText(bytes));
  }
  return NO_NETRC;
}
