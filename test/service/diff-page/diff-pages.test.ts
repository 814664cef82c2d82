import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { once } from "node:events";
import { createServer } from "node:http";
import { WheelwatchError } from "../../../src/model/errors.js";
import { createDiffPages } from "../../../src/service/diff-page/diff-pages.js";
import { changesOf, packageOf, releaseOf, reviewOf } from "../../support/reviews.js";

const DAY_MS = 86_400_000;
const PUBLIC = packageOf(changesOf([{ path: "demo/core.py", old: "a = 1\n", new: "a = 2\n" }]));
const PRIVATE = { ...PUBLIC, private: true };

const closers: (() => unknown)[] = [];
afterEach(async () => {
  jest.restoreAllMocks();
  await Promise.all(closers.splice(0).map(async (close) => close()));
});

/** A server whose reviewer gives whatever `answer` does. Other routes get 418. */
async function start({ answer = () => PUBLIC, prefix = "", ...options }: any = {}) {
  const asked: any[] = [];
  const errors: unknown[] = [];
  const compare = async (request: any) => (asked.push(request), reviewOf([await answer(request)]));
  const server = createServer((request, response) => {
    void pages.handle(request, response).then((handled: boolean) => handled || response.writeHead(418).end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as any).port}`;
  const settings = { publicUrl: origin + prefix, secret: "secret", privateLinks: false, reviewer: { compare } };
  const pages: any = createDiffPages({ ...settings, onError: (error: unknown) => errors.push(error), ...options });
  closers.push(pages.close, () => server.close().closeAllConnections());
  const get = (link: string, init?: RequestInit) => fetch(origin + new URL(link).pathname, init);
  return { origin, asked, errors, get, server, link: pages.fullDiff };
}

describe("a link", () => {
  test("gives the page, under its policy", async () => {
    const { link, get, asked } = await start();
    const response = await get(link(PUBLIC));
    expect(await response.text()).toMatch(/not everything was checked[^]*Your repository[^]*\+a = 2/);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "content-type": "text/html; charset=utf-8",
      "content-encoding": "gzip",
      "content-security-policy": expect.stringMatching(
        /^default-src 'none'; script-src 'sha256-.*frame-ancestors 'none'$/,
      ),
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "x-robots-tag": "noindex, nofollow",
      "cache-control": "public, max-age=3600",
    });
    expect(asked).toMatchObject([
      { name: "demo", from: { filename: PUBLIC.from!.filename }, to: { version: "1.1" }, audience: { kind: "link" } },
    ]);

    const plain = await get(link(PUBLIC), { headers: { "accept-encoding": "gzip;q=0, identity" } });
    expect(plain.headers.get("content-encoding")).toBeNull();
    expect(await plain.text()).toContain("+a = 2");
    expect((await get(link(PUBLIC), { method: "HEAD" })).status).toBe(200);
    expect((await get(link(PUBLIC), { method: "POST" })).status).toBe(405);
  });

  test("is the same on another day and from another server, which honours it", async () => {
    const publicUrl = "https://wheelwatch.example";
    const [first, second] = [await start({ publicUrl }), await start({ publicUrl })];
    const link = first.link(PUBLIC);
    jest.spyOn(Date, "now").mockReturnValue(Date.now() + 4_000 * DAY_MS);
    expect(second.link({ ...PUBLIC, locations: [] })).toBe(link);
    expect((await second.get(link)).status).toBe(200);
  });

  test("works under a path prefix, whether or not the proxy strips it", async () => {
    const { link, get, origin } = await start({ prefix: "/tools/diff/" });
    expect(link(PUBLIC).startsWith(`${origin}/tools/diff/diff/v1/demo/1.0/1.1/`)).toBe(true);
    expect((await get(link(PUBLIC))).status).toBe(200);
    expect((await get(link(PUBLIC).replace("/tools/diff", ""))).status).toBe(200);
    expect((await get(`${origin}/healthz`)).status).toBe(418);
  });

  test.each([
    ["another version", (link: string) => link.replace("/1.1/", "/1.2/")],
    ["another name", (link: string) => link.replace("/demo/", "/torch/")],
    ["a cut signature", (link: string) => link.slice(0, -1)],
    ["no signature", (link: string) => link.slice(0, link.lastIndexOf("."))],
    ["a broken escape", (link: string) => link.replace("/demo/", "/%E0%A4%A/")],
    ["nothing", (link: string) => link.slice(0, link.indexOf("v1"))],
  ])("with %s is a plain 404, and starts no work", async (_, spoil) => {
    const { link, get, asked } = await start();
    const response = await get(spoil(link(PUBLIC)));
    expect([response.status, await response.text(), asked]).toEqual([404, "Not found\n", []]);
  });

  test.each([
    ["failed", { outcome: "failed" }],
    ["removed", { outcome: "removed", to: null }],
    ["added, with no files to show", { outcome: "added", from: null, files: [] }],
    ["private and withheld", { private: true, withheld: true }],
  ])("is not made for a package that is %s", async (_, fields) => {
    const { link } = await start({ privateLinks: true });
    expect(link({ ...PUBLIC, ...fields })).toBeNull();
  });
});

describe("a private package", () => {
  test("has a link that holds for a day, works for a week and is never cached", async () => {
    const { link, get } = await start({ privateLinks: true, answer: () => PRIVATE });
    const at = (days: number) => jest.spyOn(Date, "now").mockReturnValue((20_000 + days) * DAY_MS);
    at(0.01);
    const morning = link(PRIVATE);
    at(0.99);
    expect(link(PRIVATE)).toBe(morning);
    at(7.99);
    const response = await get(morning);
    expect([response.status, response.headers.get("cache-control")]).toEqual([200, "no-store"]);
    at(8);
    expect((await get(morning)).status).toBe(404);
  });

  test("has no link, and its old ones stop, when the setting is off", async () => {
    const [on, off] = [await start({ privateLinks: true }), await start({ answer: () => PRIVATE })];
    expect(off.link(PRIVATE)).toBeNull();
    expect((await off.get(on.link(PRIVATE))).status).toBe(404);
    expect(off.asked).toEqual([]);
  });

  test("is not shown through a link from when it was public", async () => {
    const { link, get } = await start({ privateLinks: true, answer: () => PRIVATE });
    expect((await get(link(PUBLIC))).status).toBe(404);
  });
});

describe("a good link with no page", () => {
  const failed = (why: string, retryable?: true) => () => {
    return { ...PUBLIC, outcome: "failed", notChecked: [{ what: "`demo`", why, retryable }] };
  };
  const withHash = (side: "from" | "to", sha256?: string) => () => ({ ...PUBLIC, [side]: { ...PUBLIC[side], sha256 } });
  const throws = (error: Error) => () => Promise.reject(error);

  test.each([
    ["other new bytes", withHash("to", "1".repeat(64)), 409, "sha256", 0],
    ["other old bytes", withHash("from", "1".repeat(64)), 409, "sha256", 0],
    ["a hash that is gone", withHash("to"), 409, "sha256", 0],
    ["a deleted release", failed("1.1 is not listed"), 410, "1.1 is not listed", 0],
    ["an outage", failed("the index answered 502", true), 503, "package index", 1],
    [
      "a thrown outage",
      throws(new WheelwatchError("unreachable", "down", { retryable: true })),
      503,
      "package index",
      1,
    ],
    ["a fault of ours", throws(new Error("inner detail")), 500, "server's log", 1],
  ])("says so for %s", async (_, answer, status, words, reported) => {
    const { link, get, errors } = await start({ answer });
    const response = await get(link(PUBLIC));
    expect([response.status, errors.length]).toEqual([status, reported]);
    expect(response.headers.get("content-type")).toBe("text/plain; charset=utf-8");
    expect(response.headers.get("cache-control")).toBe("no-store");
    expect(await response.text()).toContain(words);
  });
});

test("a page with a gap from an outage is not cached", async () => {
  const notChecked = [{ what: "advisories", why: "the service is down", retryable: true }];
  const { link, get } = await start({ answer: () => ({ ...PUBLIC, notChecked }) });
  expect((await get(link(PUBLIC))).headers.get("cache-control")).toBe("no-store");
});

test("two pages are made at a time, askers of one share it, and past the queue the server is busy", async () => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const { link, get, asked, server } = await start({ answer: () => held.then(() => PUBLIC) });
  const linkTo = (minor: number) => link({ ...PUBLIC, to: releaseOf("demo", `2.${minor}`) });
  const replies = [];
  for (const minor of [...Array.from({ length: 34 }).keys(), 0, 0, 33]) {
    replies.push(get(linkTo(minor)));
    await once(server, "request");
  }
  const refused = await get(linkTo(99));
  expect([refused.status, refused.headers.get("retry-after"), asked.length]).toEqual([503, "30", 2]);
  release();
  expect(new Set((await Promise.all(replies)).map(({ status }) => status))).toEqual(new Set([200]));
  expect(asked).toHaveLength(34);
});
