import { MAINTENANCE } from "../support/index-server.js";
import { describe, expect, test } from "@jest/globals";
import { once } from "node:events";
import { createServer } from "node:net";
import { gzipSync } from "node:zlib";
import { limit } from "../../src/model/limits.js";
import { DEFAULT_TARGET } from "../../src/model/settings.js";
import { closedAfterTest, connect, file, pathsOf, pin, serve, setUp, wheel } from "./harness.js";

const JSON_PAGE = { "content-type": "application/vnd.pypi.simple.v1+json" };
const files = [wheel("1.0"), wheel("2.0")];

test("a page is revalidated by its ETag, so that a yank shows at once", async () => {
  const { index, indexes, resolve } = await setUp(files, { gzip: true });
  const review = () => resolve({}, indexes.catalog({ kind: "local" }));
  expect(await review()).toEqual(await review());
  index.options.files = [wheel("1.0"), wheel("2.0", "py3-none-any", { yanked: true })];
  expect((await review()).findings).toHaveLength(1);
  expect(index.requests.map(({ status }) => status)).toEqual([200, 304, 200]);
});

test("a page that is wanted only once is not cached", async () => {
  const { index, indexes } = await setUp(files);
  const request = { name: "demo", pin: pin("1.0"), target: DEFAULT_TARGET };
  for (const isOneOff of [true, false, false])
    await indexes.catalog({ kind: "local" }).wheelFor({ ...request, isOneOff });
  expect(index.requests.map(({ status }) => status)).toEqual([200, 200, 304]);
});

test("one review asks for a page once", async () => {
  const { index, resolve } = await setUp(files);
  expect(await resolve()).toEqual(await resolve());
  expect(pathsOf(index)).toEqual(["/simple/demo/"]);
});

test("links resolve against the page that a redirect led to", async () => {
  const page = { headers: { "content-type": "TEXT/HTML; charset=utf-8" }, body: '<a href="demo-2.0.tar.gz">x</a>' };
  const faults = [{ path: "/simple/", status: 301, headers: { location: "/moved/here/" } }, page];
  const { index, resolve } = await setUp([], { faults });
  expect((await resolve({ from: null })).to.url).toBe(`${index.origin}/moved/here/demo-2.0.tar.gz`);
});

test("callers share a request, and one that gives up does not fail the others", async () => {
  const { index, indexes, resolve } = await setUp(files, { latencyMs: 30 });
  const leaver = new AbortController();
  const first = resolve({}, indexes.catalog({ kind: "local" }, { signal: leaver.signal }));
  const others = Promise.all(Array.from({ length: 20 }, () => resolve()));
  leaver.abort(new Error("left"));
  await expect(first).rejects.toThrow("left");
  expect((await others).every(({ outcome }) => outcome === "resolved")).toBe(true);
  expect(pathsOf(index)).toEqual(["/simple/demo/"]);
});

test.each([
  { status: 503 },
  { status: 429, headers: { "retry-after": "0" } },
  { mode: "reset" },
  { mode: "truncate" },
  { mode: "cut" },
  MAINTENANCE,
])("a passing %j is tried again", async (fault) => {
  const { resolve } = await setUp(files, { faults: [{ ...fault, times: 2 }] });
  expect(await resolve()).toMatchObject({ outcome: "resolved", notChecked: [] });
});

test("an HTML page that is cut off with no stated length is asked for again", async () => {
  const { resolve } = await setUp(files, { format: "html", faults: [{ mode: "cut", times: 1 }] });
  expect(await resolve()).toMatchObject({ outcome: "resolved", findings: [] });
});

test.each(["", "<html><title>Links for Demo</title><body><h1>Links for Demo</h1></body>", "<h1>Not Found</h1>"])(
  "the page %j says that there is no such project",
  async (body) => {
    const { resolve } = await setUp(files, { faults: [{ ...MAINTENANCE, body }] });
    expect((await resolve()).notChecked).toEqual([{ what: "`demo`", why: expect.stringMatching("lists no project") }]);
  },
);

test("devpi takes the user agent for an installer's", async () => {
  const { index, resolve } = await setUp(files);
  await resolve();
  expect(index.requests[0].headers["user-agent"]).toMatch(/^wheelwatch (\S+ )*pip\//);
});

describe("an index fails by name", () => {
  test.each([
    [{ status: 500 }, "answered HTTP 500", true, 3],
    [{ status: 429, headers: { "retry-after": "600" } }, "answered HTTP 429", true, 1],
    [{ status: 406 }, "answered HTTP 406", undefined, 1],
    [{ mode: "loop" }, "past the limit of 10 redirects", undefined, 11],
    [{ mode: "endless" }, "past the limit of 128 MB for an index page", undefined, 1],
    [{ status: 302 }, "redirect with no usable address", undefined, 1],
    [{ status: 302, headers: { location: "data:text/html,x" } }, "a `data:` address", undefined, 1],
    [{ headers: { "content-type": "application/json" }, body: "{}" }, "`application/json` in place of", true, 3],
    [{ headers: JSON_PAGE, body: '{"files": [' }, "JSON that is broken", true, 3],
    [{ headers: JSON_PAGE, body: '{"meta":{"api-version":"2.0"},"files":[]}' }, "version `2.0`", undefined, 1],
    [{ headers: { ...JSON_PAGE, "content-encoding": "gzip" }, body: "no" }, "does not unpack", true, 3],
    [MAINTENANCE, "a web page in place of an index page", true, 3],
  ])("after %j", async (fault, why, retryable, requests) => {
    const { index, resolve } = await setUp(files, { faults: [fault] });
    const { outcome, findings, notChecked } = await resolve();
    expect({ outcome, findings }).toEqual({ outcome: "failed", findings: [] });
    expect(notChecked).toEqual([{ what: "`demo`", why: expect.stringContaining(why), retryable }]);
    expect(index.requests).toHaveLength(requests);
  });

  test("after a page that inflates past the limit", async () => {
    const megabyte = gzipSync(Buffer.alloc(1e6));
    const body = Buffer.concat(Array.from({ length: limit("indexPageBytes") / 1e6 + 1 }, () => megabyte));
    const { resolve } = await setUp(files, {
      faults: [{ headers: { ...JSON_PAGE, "content-encoding": "gzip" }, body }],
    });
    expect((await resolve()).notChecked[0].why).toMatch("for an index page");
  });

  test.each([
    ["hang", { silenceMs: 100 }, "stalled"],
    ["drip", { silenceMs: 100 }, "stalled"],
    ["drip", { requestMs: 100 }, "was slow"],
  ])("after a %s, with %j", async (mode, timing, why) => {
    const { resolve } = await setUp(files, { faults: [{ mode }] }, { timing });
    expect((await resolve()).notChecked).toMatchObject([{ why: expect.stringContaining(why), retryable: true }]);
  });

  test("when the connection is never made", async () => {
    const mute = closedAfterTest(
      createServer((socket) => socket.resume().on("error", () => {})).listen(0, "127.0.0.1"),
    );
    await once(mute, "listening");
    const { resolve } = await connect(`https://127.0.0.1:${(mute.address() as any).port}/`, {
      timing: { connectMs: 50 },
    });
    expect((await resolve()).notChecked).toMatchObject([{ why: expect.stringMatching(/timed out$/), retryable: true }]);
  });

  test("when nothing listens", async () => {
    const index = await serve();
    await index.close();
    const { notChecked } = await (await connect(index.url)).resolve();
    expect(notChecked).toMatchObject([{ why: expect.stringMatching(/the connection was refused$/), retryable: true }]);
  });
});

test("a silent host gets a few requests, and those in line fail with them", async () => {
  const { index, resolve } = await setUp([], { faults: [{ mode: "hang" }] }, { timing: { silenceMs: 1000 } });
  const all = await Promise.all(Array.from({ length: 60 }, (_, at) => resolve({ name: `p${at}` })));
  expect(all.every(({ notChecked }) => notChecked[0].retryable)).toBe(true);
  expect(index.requests.length).toBeLessThanOrEqual(16);
});

test("more requests than may run at once all get their turn", async () => {
  const names = Array.from({ length: 50 }, (_, at) => `p${at}`);
  const { resolve } = await setUp(names.map((name) => file(`${name}-1.0.tar.gz`)));
  const all = await Promise.all(names.map((name) => resolve({ name, from: null, to: pin("1.0") })));
  expect(all.map(({ to }) => to.project)).toEqual(names);
});
