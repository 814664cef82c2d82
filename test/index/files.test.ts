import { describe, expect, test } from "@jest/globals";
import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSdist, buildWheel, sha256 } from "../support/archives.js";
import { MAINTENANCE } from "../support/index-server.js";
import { connect, fileWith, pin, rulesOf, serve, wheel } from "./harness.js";

const bytes = randomBytes(100_000);
const digest = (algorithm: string) => createHash(algorithm).update(bytes).digest("hex");

async function offer({ listing = {}, locked = [], env = {}, timing = {}, ...options }: any = {}) {
  const index = await serve({ files: [wheel("2.0", "py3-none-any", listing, { bytes })], ...options });
  const connection = await connect(index.url, {
    env,
    timing,
    list: [{ url: index.url, "file-hosts": [index.fileOrigin] }],
  });
  const { to: file } = await connection.resolve({ from: null, to: pin("2.0", { files: locked }) });
  index.requests.length = 0;
  return { index, file, statuses: () => index.requests.map(({ status }) => status), ...connection };
}

describe("a download", () => {
  test.each([
    [{ sha256: digest("sha256").toUpperCase() }, [], "verified"],
    [{ sha512: digest("sha512") }, [], "verified"],
    [{ md5: digest("md5") }, [], "unverified"],
    [{}, [], "unverified"],
    [{}, [{ hashes: { sha384: "00" } }, { hashes: { sha384: digest("sha384") } }], "verified"],
    [{ sha256: "0".repeat(64) }, [], "mismatched"],
    [{ md5: "0".repeat(32) }, [], "mismatched"],
    [{ sha256: digest("sha256") }, [{ hashes: { sha512: "00" } }], "mismatched"],
  ])("listed with %j and locked with %j is %s, and delivered", async (hashes, locked, trust) => {
    const { catalog, file } = await offer({ listing: { hashes }, locked });
    const download = await catalog.download(file);
    expect(download).toMatchObject({ trust, sha256: sha256(bytes) });
    expect(readFileSync(download.path).equals(bytes)).toBe(true);
    expect(rulesOf(download)).toEqual(trust === "mismatched" ? ["hash-mismatch high"] : []);
    expect(await catalog.download(file)).toEqual(download);
  });

  test("is made once, and again when the cached file is corrupt", async () => {
    const { catalog, file, statuses } = await offer();
    const [{ path }] = await Promise.all(Array.from({ length: 20 }, () => catalog.download(file)));
    await catalog.download(file);
    expect(statuses()).toEqual([200]);
    writeFileSync(path, "damaged");
    expect(sha256(readFileSync((await catalog.download(file)).path))).toBe(sha256(bytes));
  });

  test("with no hash is revalidated", async () => {
    const { index, catalog, file, statuses } = await offer({ listing: { hashes: {} } });
    await catalog.download(file);
    await catalog.download(file);
    index.options.files = [wheel("2.0", "py3-none-any", {}, { bytes: Buffer.from("replaced") })];
    expect((await catalog.download(file)).sha256).toBe(sha256("replaced"));
    expect(statuses()).toEqual([200, 304, 200]);
  });

  test("goes to a temporary folder when the cache cannot be written", async () => {
    const { catalog, file, indexes } = await offer({ env: { WHEELWATCH_DATA_DIR: join(fileWith(""), "data") } });
    const { path, trust } = await catalog.download(file);
    expect([trust, existsSync(path)]).toEqual(["verified", true]);
    await indexes.close();
    expect(existsSync(path)).toBe(false);
  });

  test("starts over when it is cut off, and reports its progress", async () => {
    const { indexes, file } = await offer({ faults: [{ path: "/files/", mode: "truncate", times: 1 }] });
    let last;
    const catalog = indexes.catalog({ kind: "local" }, { onProgress: (...progress) => (last = progress) });
    expect(await catalog.download(file)).toMatchObject({ trust: "verified" });
    expect(last).toEqual([file.filename, bytes.length, bytes.length]);
  });

  test.each([
    [{ status: 410 }, "not-found"],
    [{ mode: "endless" }, "bad-reply"],
    [{ mode: "drip" }, "timeout"],
    [{ mode: "loop" }, "limit"],
    [{ headers: { "content-length": 6e9 }, body: "x" }, "limit"],
  ])("fails after %j", async (fault, code) => {
    const timing = code === "timeout" ? { silenceMs: 1000 } : {};
    const { catalog, file } = await offer({ faults: [{ path: "/files/", ...fault }], timing });
    await expect(catalog.download(file)).rejects.toMatchObject({ code });
  });
});

describe.each([
  ["a wheel", buildWheel({ version: "2.0", files: { "demo/data": bytes } })],
  ["an sdist", buildSdist({ version: "2.0", files: { data: bytes } })],
])("%s of no stated size", (_, archive) => {
  async function download(fault, listing = {}) {
    const files = [{ ...archive, listing: { size: null, ...listing } }];
    const { catalog, file } = await offer({ files, faults: [{ path: "/files/", ...fault }] });
    return catalog.download(file);
  }

  test.each([{ mode: "cut" }, MAINTENANCE])("is tried again after %j, and is then an outage", async (fault) => {
    expect(await download({ ...fault, times: 2 })).toMatchObject({ trust: "verified" });
    await expect(download(fault)).rejects.toMatchObject({ code: "bad-reply", retryable: true });
  });
});

test("a whole wheel that fails its hash is a finding, though its reply states no length", async () => {
  const faults = [{ path: "/files/", isUnframed: true, body: [buildWheel().bytes] }];
  const { catalog, file } = await offer({ faults });
  expect(rulesOf(await catalog.download(file))).toEqual(["hash-mismatch high"]);
});

describe("ranges", () => {
  const slice = async (reader, start: number, end: number) =>
    bytes.subarray(start, end).equals(await reader.read(start, end));

  test.each(["exact", "strict", "no-suffix"])("are read from a server that is %s, one request each", async (ranges) => {
    const { index, catalog, file, statuses } = await offer({ ranges });
    const reader = await catalog.openRanges(file);
    expect([await slice(reader, 99_000, 100_000), await slice(reader, 0, 10), await slice(reader, 5, 5)]).toEqual([
      true,
      true,
      true,
    ]);
    expect([statuses(), index.bytesSent()]).toEqual([[206, 206], 1010]);
  });

  test("learn the size from the first byte when the page has none", async () => {
    const { index, catalog, file } = await offer({ format: "html" });
    expect(await catalog.openRanges(file)).toMatchObject({ size: bytes.length });
    expect(index.requests.map(({ headers }) => headers.range)).toEqual(["bytes=0-0"]);
  });

  test.each(
    "none ignored not-found not-implemented forbidden no-content-range negative-start from-zero short long".split(" "),
  )("give no wrong bytes from a server that is %s, and the download works", async (ranges) => {
    const { catalog, file } = await offer({ ranges });
    await expect((await catalog.openRanges(file)).read(1000, 2000)).rejects.toMatchObject({ code: "bad-reply" });
    expect(await catalog.download(file)).toMatchObject({ trust: "verified" });
  });

  test("are not offered by a server without them, or when the lock and the index disagree", async () => {
    for (const options of [{ format: "html", ranges: "none" }, { locked: [{ hashes: { sha256: "0".repeat(64) } }] }]) {
      const { catalog, file } = await offer(options);
      expect(await catalog.openRanges(file)).toBeNull();
    }
  });

  test("stop when the file is not the size that was listed, or is replaced", async () => {
    const resized = await offer({ listing: { size: 5000 } });
    await expect((await resized.catalog.openRanges(resized.file)).read(0, 10)).rejects.toThrow("does not serve ranges");
    const { index, catalog, file } = await offer();
    const reader = await catalog.openRanges(file);
    await reader.read(0, 10);
    index.options.files = [wheel("2.0", "py3-none-any", {}, { bytes: randomBytes(bytes.length) })];
    await expect(reader.read(0, 10)).rejects.toThrow("does not serve ranges");
  });

  test("follow a redirect once, and again when its link has expired", async () => {
    const { index, catalog, file, statuses } = await offer({ fileHost: "redirect" });
    const reader = await catalog.openRanges(file);
    await reader.read(0, 10);
    await reader.read(10, 20);
    index.expireLinks();
    expect(await slice(reader, 20, 30)).toBe(true);
    expect(statuses()).toEqual([302, 206, 206, 403, 302, 206]);
  });
});
