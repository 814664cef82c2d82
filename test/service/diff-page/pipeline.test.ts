// The route over the real pipeline and a stand-in index.
import { afterEach, expect, test } from "@jest/globals";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createDiffPages } from "../../../src/service/diff-page/diff-pages.js";
import { openReviewer } from "../../../src/config/pipeline.js";
import { buildSdist, buildWheel } from "../../support/archives.js";
import { startIndex } from "../../support/index-server.js";
import { sandboxEnv, scratchFolder } from "../../support/sandbox.js";

const release = (version: string, text = `said = "${version} words"\n`) => ({
  version,
  files: { "demo/core.py": text },
});
const WHEELS = [buildWheel(release("1.0")), buildWheel(release("2.0"))];

const closers: (() => unknown)[] = [];
afterEach(() => Promise.all(closers.splice(0).map(async (close) => close())));

async function indexOf(files: unknown[]) {
  const index = await startIndex({ files });
  closers.push(() => index.close());
  return index;
}

/** Each has an empty cache of its own. */
async function serverOn(index: any, env = {}) {
  const reviewer = await openReviewer(sandboxEnv({ WHEELWATCH_INDEX_URL: index.url, ...env }), { mode: "server" });
  const pages: any = createDiffPages({
    publicUrl: "https://wheelwatch.example",
    secret: "s",
    privateLinks: true,
    reviewer,
  });
  const server = createServer((request, response) => void pages.handle(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  closers.push(
    pages.close,
    () => reviewer.close(),
    () => server.close().closeAllConnections(),
  );
  return {
    async link(fields = {}) {
      const named = (version: string) => ({ version, filename: null, ...fields });
      const audience = { kind: "repository", fullName: "acme/shop", public: false };
      const parts = { patches: false, analysis: false };
      const review = await reviewer.compare({ name: "demo", from: named("1.0"), to: named("2.0"), audience, parts });
      return pages.fullDiff(review.packages[0]);
    },
    get: (link: string) => fetch(`http://127.0.0.1:${(server.address() as any).port}${new URL(link).pathname}`),
  };
}

test.each<[string, (index: any) => void, number, string]>([
  [
    "replaces a file",
    ({ options }) => (options.files = [WHEELS[0], buildWheel(release("2.0", "other\n"))]),
    409,
    "sha256",
  ],
  ["deletes a release", ({ options }) => (options.files = [WHEELS[0]]), 410, "2.0"],
  ["is down", (index) => index.fail({ path: "/", status: 503 }), 503, "package index"],
])("after the index %s, a link says so", async (_, change, status, words) => {
  const index = await indexOf(WHEELS);
  const link = await (await serverOn(index)).link();
  change(index);
  const response = await (await serverOn(index)).get(link);
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(words)]);
});

test("a link to sdists still shows them once wheels are published", async () => {
  const index = await indexOf([buildSdist(release("1.0")), buildSdist(release("2.0", "only_in_the_sdist = 1\n"))]);
  const link = await (await serverOn(index)).link();
  index.options.files = [...index.options.files, ...WHEELS];
  expect(await (await (await serverOn(index)).get(link)).text()).toContain("+only_in_the_sdist");
});

test("a private package's link reads its own index, while the operator lists it", async () => {
  const [open, closed] = [await indexOf([]), await indexOf(WHEELS)];
  const list = join(scratchFolder(), "indexes.json");
  writeFileSync(list, JSON.stringify({ indexes: [{ url: closed.url, repositories: ["acme/*"] }] }));
  const server = await serverOn(open, { WHEELWATCH_INDEXES: list });
  const link = await server.link({ index: closed.url });
  const response = await server.get(link);
  expect(response.headers.get("cache-control")).toBe("no-store");
  expect(await response.text()).toContain("2.0 words");

  closed.requests.length = 0;
  expect((await (await serverOn(open)).get(link)).status).toBe(410);
  expect([open.requests, closed.requests]).toEqual([[], []]);
});

test("a link reads a deleted release from its address in the lock", async () => {
  const index = await indexOf([{ ...WHEELS[0], unlisted: true }, WHEELS[1]]);
  const link = await (await serverOn(index)).link({ lockedUrl: index.fileUrl(WHEELS[0].filename) });
  expect(await (await (await serverOn(index)).get(link)).text()).toContain("1.0 words");
});
