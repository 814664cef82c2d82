// A stand-in for the part of GitHub's API that reads packages' repositories, on loopback.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const NOT_FOUND = { status: 404, body: { message: "Not Found" } };
const PAGE_SIZE = 100;

const sha1 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");
const blobId = (content) => sha1(`blob ${Buffer.byteLength(content)}\0`, content);

/** The id of the commit that holds these files. */
export const commitId = (files) => sha1(JSON.stringify(files));

/**
 * `repositories` maps `owner/name` to `{ tags, commits?, releases?, id?, private?, truncated? }`, or to the name that
 * it was given later. `tags` maps names to commits, the latest first, and `commits` lists those that have no tag. A
 * commit maps paths to content, with null for a submodule. `releases` maps tags to their text.
 *
 * On the result, `left` is what remains of a rate limit of `limit`, and `intercept(request)` may give another reply.
 */
export async function startSource(repositories) {
  const server = createServer((incoming, response) => {
    const request = { path: incoming.url, authorization: incoming.headers.authorization };
    source.requests.push(request);
    const { status = 200, headers, body = "" } = source.intercept?.(request) ?? answerWithinLimit(source, request);
    const reset = Math.floor(Date.now() / 1000) + 3600;
    const rate = {
      "x-ratelimit-limit": source.limit,
      "x-ratelimit-remaining": source.left,
      "x-ratelimit-reset": reset,
    };
    const isRaw = typeof body === "string" || body instanceof Uint8Array;
    response.writeHead(status, { ...rate, ...headers }).end(isRaw ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const source = {
    url: `http://127.0.0.1:${server.address().port}`,
    repositories,
    requests: [],
    limit: 5000,
    left: 5000,
    intercept: undefined,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return source;
}

function answerWithinLimit(source, { path }) {
  if (source.left === 0) return { status: 403, body: { message: "API rate limit exceeded" } };
  source.left -= 1;
  const [, name, route] = /^\/repos\/([^/]+\/[^/?]+)\/?([^?]*)/.exec(path) ?? [];
  const repository = source.repositories[name];
  if (typeof repository === "string") return { status: 301, headers: { location: path.replace(name, repository) } };
  return (repository && answer(name, repository, route)) ?? NOT_FOUND;
}

function answer(name, repository, route) {
  const { tags = {}, commits = [], releases = {}, id = 1, truncated = false } = repository;
  const [, kind = route, sha] = /^git\/(tags|trees|blobs)\/(\w+)$/.exec(route) ?? [];
  const allCommits = [...Object.values(tags), ...commits];
  const names = Object.keys(tags);
  if (route === "") {
    return {
      body: { id, full_name: name, private: repository.private ?? false, html_url: `https://github.com/${name}` },
    };
  }
  if (route === "tags") {
    const body = names.slice(0, PAGE_SIZE).map((tag) => ({ name: tag, commit: { sha: commitId(tags[tag]) } }));
    return { body, headers: names.length > PAGE_SIZE ? { link: '<tags?page=2>; rel="next"' } : {} };
  }
  // Every tag is annotated, so that this list leads to the commits only through one more request each.
  if (route === "git/matching-refs/tags/") {
    return { body: names.map((tag) => ({ ref: `refs/tags/${tag}`, object: { type: "tag", sha: sha1(tag) } })) };
  }
  if (route === "releases") return { body: Object.entries(releases).map(([tag, body]) => ({ tag_name: tag, body })) };
  if (kind === "tags") {
    const tag = names.find((each) => sha1(each) === sha);
    return tag && { body: { object: { type: "commit", sha: commitId(tags[tag]) } } };
  }
  if (kind === "trees") {
    const files = allCommits.find((each) => commitId(each) === sha);
    const entryOf = ([path, content]) =>
      content === null
        ? { path, type: "commit", mode: "160000", sha: sha1(path) }
        : { path, type: "blob", mode: "100644", sha: blobId(content) };
    return files && { body: { tree: Object.entries(files).map(entryOf), truncated } };
  }
  const body = allCommits.flatMap(Object.values).find((content) => content !== null && blobId(content) === sha);
  return body === undefined ? undefined : { body };
}
