// A stand-in for a package index and for OSV, on loopback.
import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { basename } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const JSON_TYPE = "application/vnd.pypi.simple.v1+json";
const UPLOADED = "2025-01-15T12:00:00.000000Z";

/** A fault: what a proxy in front of an index sends while that is down. */
export const MAINTENANCE = {
  headers: { "content-type": "text/html" },
  body: "<html><body><h1>We will be back soon</h1></body></html>",
};

const normalize = (name) => name.toLowerCase().replaceAll(/[-_.]+/g, "-");
const escapeHtml = (text) => String(text).replaceAll(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const json = (value, type = "application/json") => ({ headers: { "content-type": type }, body: JSON.stringify(value) });
const redirect = (location, status = 302) => ({ status, headers: { location } });

/**
 * Options, which may be changed later through `options` on the result:
 * - `files`: `{ filename, bytes }` or `{ path }`, each with optional `listing` (JSON fields that replace the true ones),
 *   `provenance` (its attestations; see sigstore.js), `sidecar` (its METADATA, served beside it) and
 *   `unlisted` (served, but on no page).
 * - `projects`: by name, fields to add to its page, such as `project-status`.
 * - `format`: "json" answers as the client prefers, "html" knows nothing else. `etags` and `gzip` are booleans.
 * - `ranges`: a key of `RANGE_MODES`.
 * - `auth`: `{ username, password }`, demanded as Basic.
 * - `fileHost`: "redirect" sends downloads on to a second origin by signed links, and "link" lists them there.
 * - `advisories`: OSV records. `osvPageSize` makes the answers paged.
 * - `latencyMs`: added to each reply.
 * - `faults`: see `fail`.
 *
 * `requests` holds `{ origin, method, path, headers, body, status, bytes }` for each request, on either origin.
 */
export async function startIndex(given = {}) {
  const options = { files: [], projects: {}, advisories: [], format: "json", ranges: "exact", etags: true, ...given };
  options.faults = [...(given.faults ?? [])];
  const state = { options, requests: [], signature: 1, described: new WeakMap() };
  const main = await listen(state, answerIndex);
  const second = await listen(state, answerFileHost);
  Object.assign(state, { origin: main.origin, fileOrigin: second.origin });
  return {
    url: `${main.origin}/simple/`,
    osvUrl: `${main.origin}/osv`,
    origin: main.origin,
    fileOrigin: second.origin,
    options,
    requests: state.requests,
    fileUrl: (filename) => fileUrl(state, filename),
    bytesSent: () => state.requests.reduce((sum, { bytes }) => sum + bytes, 0),
    /**
     * Spoils the next `times` requests (all, by default) whose path holds the text `path`: with a reply
     * `{ status, headers, body }`, or with a `mode` from `FAULT_MODES`.
     */
    fail: (fault) => void options.faults.push(fault),
    /** Makes the signed links that were given out so far stop working. */
    expireLinks: () => void (state.signature += 1),
    close: () => main.close().then(second.close),
  };
}

async function listen(state, answer) {
  const server = createServer((request, response) => {
    serve(state, answer, origin, request, response).catch(() => response.destroy());
  });
  await new Promise((resolve) => server.listen({ port: 0, host: "127.0.0.1", backlog: 1024 }, resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { origin, close };
}

async function serve(state, answer, origin, request, response) {
  const { method, url: path, headers } = request;
  const record = { origin, method, path, headers, body: String(await buffer(request)), status: 0, bytes: 0 };
  state.requests.push(record);
  if (state.options.latencyMs) await sleep(state.options.latencyMs);
  const fault = takeFault(state.options.faults, path);
  let reply = fault && !fault.mode ? fault : await answer(state, record);
  if (fault?.mode) reply = await FAULT_MODES[fault.mode](reply, record);
  const { status = 200, body = "" } = reply;
  const whole = typeof body === "string" || body instanceof Uint8Array ? Buffer.from(body) : null;
  record.status = status;
  if (reply.isUnframed) response.removeHeader("transfer-encoding");
  response.writeHead(status, { ...(whole && { "content-length": whole.length }), ...reply.headers });
  if (whole) {
    record.bytes = whole.length;
    return void response.end(whole);
  }
  async function* counted() {
    for await (const chunk of body) {
      record.bytes += chunk.length;
      yield chunk;
    }
  }
  await pipeline(counted, response);
}

function takeFault(faults, path) {
  const fault = faults.find((each) => path.includes(each.path ?? "") && each.times !== 0);
  if (fault?.times) fault.times -= 1;
  return fault;
}

async function* forever(chunk, pauseMs) {
  for (;;) {
    yield chunk;
    await sleep(pauseMs, undefined, { ref: false });
  }
}

const unsized = ({ headers = {} }) => ({ "content-type": headers["content-type"] ?? "application/octet-stream" });

const FAULT_MODES = {
  reset: () => Promise.reject(new Error("reset")),
  hang: () => new Promise(() => {}),
  loop: (_, { path }) => redirect(path),
  endless: (reply) => ({ headers: unsized(reply), body: forever(Buffer.alloc(1 << 20, " "), 0) }),
  drip: (reply) => ({ headers: unsized(reply), body: forever(Buffer.from(" "), 20) }),
  /** States no length, and hangs up half way, which looks like the end of the reply. */
  async cut(reply) {
    const bytes = await buffer(Readable.from(reply.body));
    return { headers: unsized(reply), isUnframed: true, body: [bytes.subarray(0, bytes.length >> 1)] };
  },
  /** Answers, but only after a second. */
  late: (reply) => sleep(1000, reply),
  /** Promises the whole body, and hangs up half way. */
  async truncate(reply) {
    const bytes = await buffer(Readable.from(reply.body));
    async function* half() {
      yield bytes.subarray(0, bytes.length >> 1);
      await sleep(10);
      throw new Error("truncate");
    }
    return { ...reply, headers: { ...reply.headers, "content-length": bytes.length }, body: half() };
  },
};

async function answerIndex(state, request) {
  const { auth, fileHost } = state.options;
  const [, area, ...rest] = request.path.split("?")[0].split("/").map(decodeURIComponent);
  if (area === "osv") return answerOsv(state.options, rest, request);
  if (
    auth &&
    request.headers.authorization !== `Basic ${Buffer.from(`${auth.username}:${auth.password}`).toString("base64")}`
  ) {
    return { status: 401, headers: { "www-authenticate": 'Basic realm="index"' } };
  }
  if (area === "simple") return answerPage(state, rest, request);
  if (area === "integrity") return answerProvenance(state, rest[2]);
  if (area !== "files") return { status: 404 };
  if (rest[0].endsWith(".metadata")) return answerSidecar(state, rest[0].slice(0, -".metadata".length));
  if (fileHost === "redirect") return redirect(`${state.fileOrigin}${request.path}?signature=${state.signature}`);
  return answerFile(state, rest[0], request);
}

async function answerFileHost(state, request) {
  const { pathname, searchParams } = new URL(request.path, state.fileOrigin);
  const signed = searchParams.get("signature") === String(state.signature);
  if (state.options.fileHost === "redirect" && !signed) return { status: 403 };
  return answerFile(state, decodeURIComponent(basename(pathname)), request);
}

const filenameOf = (file) => file.filename ?? basename(file.path);
const findFile = (state, filename) => state.options.files.find((file) => filenameOf(file) === filename);

/** Each page is picked from all files, and a benchmark should not wait for that. */
const releases = new Map();

function releaseOf(file) {
  const filename = filenameOf(file);
  if (!releases.has(filename)) releases.set(filename, parseRelease(filename));
  return releases.get(filename);
}

function parseRelease(filename) {
  const [name, version] = filename.endsWith(".whl")
    ? filename.split("-")
    : filename.replace(/\.(tar\.\w+|tgz|zip)$/, "").split(/-(?=[^-]*$)/);
  return { name: normalize(name), version };
}

function fileUrl(state, filename) {
  return `${state.options.fileHost === "link" ? state.fileOrigin : state.origin}/files/${encodeURIComponent(filename)}`;
}

function contentOf(file, start, end) {
  if (file.bytes) return file.bytes.subarray(start, end);
  return end > start ? createReadStream(file.path, { start, end: end - 1, highWaterMark: 1 << 20 }) : Buffer.alloc(0);
}

function describe(state, file) {
  const compute = async () => {
    const size = file.bytes?.length ?? statSync(file.path).size;
    const hash = createHash("sha256");
    for await (const chunk of Readable.from(contentOf(file, 0, size))) hash.update(chunk);
    return { size, sha256: hash.digest("hex") };
  };
  if (!state.described.has(file)) state.described.set(file, compute());
  return state.described.get(file);
}

async function listingOf(state, file) {
  const filename = filenameOf(file);
  const { name, version } = releaseOf(file);
  const { size, sha256 } = await describe(state, file);
  return {
    filename,
    url: fileUrl(state, filename).replace(`${state.origin}/`, "../../"),
    hashes: { sha256 },
    size,
    "upload-time": UPLOADED,
    "requires-python": null,
    "core-metadata": file.sidecar !== undefined && { sha256: createHash("sha256").update(file.sidecar).digest("hex") },
    yanked: false,
    provenance: file.provenance ? `${state.origin}/integrity/${name}/${version}/${filename}/provenance` : null,
    ...file.listing,
  };
}

async function answerPage(state, [name = "", slash], { headers }) {
  const { files, projects, format, etags, gzip } = state.options;
  if (name !== normalize(name) || slash !== "") return redirect(`/simple/${normalize(name)}/`, 301);
  const listed = files.filter((file) => !file.unlisted && releaseOf(file).name === name);
  if (listed.length === 0 && !Object.hasOwn(projects, name)) return { status: 404, body: "Not Found" };
  const page = {
    meta: { "api-version": "1.4" },
    name,
    versions: [...new Set(listed.map((file) => releaseOf(file).version))],
    files: await Promise.all(listed.map((file) => listingOf(state, file))),
    ...projects[name],
  };
  const reply = format === "json" && headers.accept?.includes(JSON_TYPE) ? json(page, JSON_TYPE) : htmlPage(page);
  Object.assign(reply.headers, { vary: "Accept", "cache-control": "max-age=600, public" });
  if (etags) reply.headers.etag = `"${createHash("sha256").update(reply.body).digest("base64url")}"`;
  if (etags && headers["if-none-match"] === reply.headers.etag)
    return { status: 304, headers: { etag: reply.headers.etag } };
  if (!gzip || !headers["accept-encoding"]?.includes("gzip")) return reply;
  return { headers: { ...reply.headers, "content-encoding": "gzip" }, body: gzipSync(reply.body) };
}

function htmlPage({ meta, files, "project-status": status }) {
  const tag = (name, content) => (content ? `<meta name="pypi:${name}" content="${escapeHtml(content)}">` : "");
  const data = (name, value) => (value ? ` data-${name}="${value === true ? "" : escapeHtml(value)}"` : "");
  const anchor = (file) => {
    const [hash] = Object.entries(file.hashes);
    const attributes = ["requires-python", "yanked", "provenance"].map((name) => data(name, file[name])).join("");
    const sidecar = data("core-metadata", file["core-metadata"] && `sha256=${file["core-metadata"].sha256}`);
    const href = escapeHtml(file.url + (hash ? `#${hash.join("=")}` : ""));
    return `<a href="${href}"${attributes}${sidecar}>${escapeHtml(file.filename)}</a><br>`;
  };
  const head = [
    tag("repository-version", meta["api-version"]),
    tag("project-status", status?.status),
    tag("project-status-reason", status?.reason),
  ];
  const body = `<!DOCTYPE html>\n<html><head>${head.join("")}</head><body>\n${files.map(anchor).join("\n")}\n</body></html>`;
  return { headers: { "content-type": "text/html; charset=utf-8" }, body };
}

function answerSidecar(state, filename) {
  const body = findFile(state, filename)?.sidecar;
  return body === undefined ? { status: 404 } : { body };
}

function answerProvenance(state, filename) {
  const provenance = findFile(state, filename)?.provenance;
  return provenance ? json(provenance, "application/vnd.pypi.integrity.v1+json") : { status: 404 };
}

/** How servers answer a range. `part(start, end, header?)` is a 206 for the bytes up to but not including `end`. */
const RANGE_MODES = {
  exact: ({ part, start, end }) => part(start, end),
  /** No ranges, and no word of them. */
  none: ({ whole }) => whole({}),
  /** Advertises ranges, and sends the whole file. */
  ignored: ({ whole }) => whole(),
  /** Refuses a range that runs past the end, where others clamp it. */
  strict: ({ part, start, end, pastEnd, unsatisfiable }) => (pastEnd ? unsatisfiable : part(start, end)),
  "no-suffix": ({ part, start, end, suffix }) => (suffix ? { status: 501 } : part(start, end)),
  "not-found": () => ({ status: 404 }),
  "not-implemented": () => ({ status: 501 }),
  forbidden: () => ({ status: 403 }),
  "no-content-range": ({ part, start, end }) => part(start, end, null),
  "negative-start": ({ part, start, end, size }) => part(start, end, `bytes ${start - size}-${end - 1}/${size}`),
  "from-zero": ({ part, start, end }) => part(0, end - start),
  short: ({ part, start, end, size }) => part(start, end - 1, `bytes ${start}-${end - 1}/${size}`),
  long: ({ part, start, end, size }) => part(Math.max(start - 1, 0), end + 1, `bytes ${start}-${end - 1}/${size}`),
};

async function answerFile(state, filename, { method, headers }) {
  const file = findFile(state, filename);
  if (!file) return { status: 404 };
  if (method !== "GET") return { status: 405 };
  const { size, sha256 } = await describe(state, file);
  const common = { "content-type": "application/octet-stream", ...(state.options.etags && { etag: `"${sha256}"` }) };
  if (common.etag && headers["if-none-match"] === common.etag) return { status: 304 };
  const send = (status, start, end, more) => ({
    status,
    headers: { ...common, "content-length": Math.min(end, size) - start, ...more },
    body: contentOf(file, start, Math.min(end, size)),
  });
  const whole = (more = { "accept-ranges": "bytes" }) => send(200, 0, size, more);
  const part = (start, end, range = `bytes ${start}-${end - 1}/${size}`) =>
    send(206, start, end, range && { "content-range": range });

  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(headers.range ?? "") ?? [];
  if (!first && !last) return whole(state.options.ranges === "none" ? {} : undefined);
  const start = first ? Number(first) : Math.max(size - Number(last), 0);
  const wanted = first && last ? Number(last) + 1 : size;
  const unsatisfiable = { status: 416, headers: { "content-range": `bytes */${size}` } };
  if (start >= Math.min(wanted, size)) return unsatisfiable;
  const range = { start, end: Math.min(wanted, size), size, suffix: !first, pastEnd: wanted > size };
  return RANGE_MODES[state.options.ranges]({ ...range, part, whole, unsatisfiable });
}

/** An OSV record for `versions` of a project. */
export function osvRecord({ id, name, versions, ...rest }) {
  const affected = [{ package: { ecosystem: "PyPI", name }, versions }];
  return { id, modified: "2025-02-01T00:00:00Z", affected, ...rest };
}

function answerOsv({ advisories, osvPageSize = 1000 }, [, action, id], { method, body }) {
  if (action === "vulns") {
    const record = advisories.find((each) => each.id === id);
    return record ? json(record) : { status: 404 };
  }
  if (action !== "querybatch" || method !== "POST") return { status: 404 };
  const { queries } = JSON.parse(body);
  if (queries.length > 1000 || queries.some((query) => query.package.ecosystem !== "PyPI")) return { status: 400 };
  const results = queries.map(({ package: { name }, version, page_token: token = "0" }) => {
    const affects = (entry) => entry.package.name === name && (entry.versions?.includes(version) ?? true);
    const hits = advisories.filter((record) => !record.withdrawn && record.affected.some(affects));
    const end = Number(token) + osvPageSize;
    const vulns = hits.slice(Number(token), end).map(({ id, modified }) => ({ id, modified }));
    return { ...(vulns.length > 0 && { vulns }), ...(end < hits.length && { next_page_token: String(end) }) };
  });
  return json({ results });
}
