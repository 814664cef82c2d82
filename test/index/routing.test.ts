import { describe, expect, test } from "@jest/globals";
import { sha256 } from "../support/archives.js";
import { connect, fileWith, pathsOf, pin, rulesOf, serve, wheel } from "./harness.js";

const auth = { username: "ci", password: "s3cret/+@" };
const files = [wheel("1.0"), wheel("2.0")];
const repository = (fullName: string) => ({ kind: "repository", fullName, public: false }) as const;
const from = (source) => ({ from: pin("1.0", { source }), to: pin("2.0", { source }) });
const tiedTo = (url: string) => from({ kind: "index", url });
const withExtra = (...extraIndexes: string[]) => from({ kind: "default", extraIndexes });
const withLogin = (url: string, password = auth.password) => url.replace("//", `//ci:${encodeURIComponent(password)}@`);

async function twoIndexes({ open = files, closed = {}, entry = () => ({}) }: any = {}) {
  const [main, inner] = [await serve({ files: open }), await serve({ files, auth, ...closed })];
  const list = [{ url: inner.url, ...auth, repositories: ["acme/*"], ...entry(inner) }];
  return { main, inner, ...(await connect(main.url, { list, audience: repository("Acme/App"), mode: "server" })) };
}

describe("a package tied to an index", () => {
  test.each([
    ["its address", ({ url }) => url],
    ["its address without the slash", ({ url }) => url.slice(0, -1)],
    ["the host of its files", ({ origin }) => origin],
  ])("by %s is looked up there alone", async (_, address) => {
    const { main, inner, resolve, catalog } = await twoIndexes();
    const resolution = await resolve(tiedTo(address(inner)));
    expect(resolution).toMatchObject({ private: true, to: { index: inner.url }, findings: [] });
    expect(await catalog.download(resolution.to)).toMatchObject({ trust: "verified" });
    expect(main.requests).toEqual([]);
  });

  test.each([
    ["another path on a listed host", ({ origin }) => `${origin}/other/simple/`, "is not among the indexes"],
    ["a variable", () => "${INDEX_URL}", "variables are never expanded"],
    ["a folder", () => "./wheels", "no index that can be asked"],
  ])("that is %s is asked for nowhere", async (_, address, why) => {
    const { main, inner, resolve } = await twoIndexes();
    const resolution = await resolve(tiedTo(address(inner)));
    expect(resolution).toMatchObject({
      outcome: "failed",
      private: true,
      notChecked: [{ why: expect.stringContaining(why) }],
    });
    expect([...main.requests, ...inner.requests]).toEqual([]);
  });

  test("is closed to other repositories, cached or not", async () => {
    const { inner, resolve, catalog, indexes } = await twoIndexes();
    const { to } = await resolve(tiedTo(inner.url));
    await catalog.download(to);
    const stranger = indexes.catalog(repository("acme-not/app"));
    expect(await resolve(tiedTo(inner.url), stranger)).toMatchObject({ outcome: "failed" });
    await expect(stranger.download(to)).rejects.toMatchObject({ code: "refused" });
    expect(inner.requests).toHaveLength(2);
  });

  const forwarding = { faults: [{ status: 302, headers: { location: "https://pypi.org/simple/demo/" } }] };

  test("that forwards its name, as GitLab does, is read from the default index", async () => {
    const { main, inner, resolve, catalog } = await twoIndexes({ closed: forwarding });
    const resolution = await resolve(tiedTo(inner.url));
    expect(resolution).toMatchObject({ private: false, findings: [], notes: [expect.stringContaining("forwards")] });
    expect(await catalog.download(resolution.to)).toMatchObject({ trust: "verified" });
    expect(main.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
    expect(await resolve(withExtra(inner.url))).toMatchObject({ private: false, findings: [], notes: [] });
  });

  test("that forwards one of the operator's own names is not followed", async () => {
    const entry = () => ({ "private-packages": ["de*"] });
    const { main, inner, resolve } = await twoIndexes({ closed: forwarding, entry });
    expect((await resolve(tiedTo(inner.url))).notChecked[0].why).toMatch("lists no project named `demo`");
    expect(main.requests).toEqual([]);
  });

  test("has its new dependencies looked up there alone", async () => {
    const { main, inner, resolve, catalog } = await twoIndexes();
    await catalog.checkNewDependencies((await resolve(tiedTo(inner.url))).to, ["inner-helper"]);
    expect([pathsOf(main), pathsOf(inner)]).toEqual([[], ["/simple/demo/", "/simple/inner-helper/"]]);
  });

  test("that moves to the default index needs a look", async () => {
    const { main, inner, resolve } = await twoIndexes();
    const unlisted = await resolve({ from: tiedTo("https://unlisted.example/simple").from });
    expect([unlisted.outcome, rulesOf(unlisted), main.requests]).toEqual(["failed", ["index-changed medium"], []]);
    const listed = await resolve({ from: tiedTo(inner.url).from });
    expect([listed.private, rulesOf(listed)]).toEqual([true, ["index-changed high"]]);
  });
});

describe("extra indexes", () => {
  test("are asked when listed, and named when not", async () => {
    const unlisted = await serve({ files });
    const { inner, resolve } = await twoIndexes({ open: [] });
    expect(await resolve(withExtra(unlisted.url, inner.url))).toMatchObject({
      private: true,
      to: { index: inner.url },
      notChecked: [{ what: `the extra index \`${unlisted.url}\`` }],
    });
    expect(unlisted.requests).toEqual([]);
  });

  test("leave a package of the default index public", async () => {
    const { inner, resolve } = await twoIndexes({ closed: { files: [] } });
    expect(await resolve(withExtra(inner.url))).toMatchObject({ outcome: "resolved", private: false, notChecked: [] });
  });

  test("show that a public namesake would overtake a private package, without asking for it", async () => {
    const { main, inner, resolve } = await twoIndexes({ open: [wheel("2.0")], closed: { files: [wheel("1.0")] } });
    expect([rulesOf(await resolve(withExtra(inner.url))), main.requests]).toEqual([["index-changed high"], []]);
  });

  test.each([
    ["has the package", {}, "resolved"],
    ["is down", { closed: { faults: [{ status: 503 }] } }, "failed"],
    ["owns the name", { closed: { files: [] }, entry: () => ({ "private-packages": ["demo"] }) }, "failed"],
  ])("keep a name from the default index when a private one %s", async (_, options, outcome) => {
    const { main, inner, resolve, catalog } = await twoIndexes(options);
    expect(await resolve(withExtra(inner.url))).toMatchObject({ private: true, outcome });
    const { source } = withExtra(inner.url).to;
    await Promise.allSettled([catalog.releasesFor({ name: "demo", from: null, to: [">=1"], source })]);
    expect(main.requests).toEqual([]);
  });

  test.each([
    ["has only an unused fork", { closed: { files: [wheel("0.1")] } }],
    [
      "is down, and owns other names",
      { closed: { faults: [{ status: 503 }] }, entry: () => ({ "private-packages": ["acme-*"] }) },
    ],
  ])("let the default index be asked when a private one %s", async (_, options) => {
    const { inner, resolve } = await twoIndexes(options);
    const { outcome, to } = await resolve(withExtra(inner.url));
    expect([outcome, to.index]).toEqual(["resolved", undefined]);
  });

  test("that were not asked keep an unknown name private", async () => {
    const { resolve } = await twoIndexes({ open: [wheel("1.0")] });
    expect(await resolve(withExtra("https://unlisted.example/"))).toMatchObject({
      outcome: "failed",
      private: true,
      findings: [],
    });
  });

  test.each([
    [403, []],
    [503, [{ retryable: true }]],
  ])("that are public and answer %d", async (status, notChecked) => {
    const entry = () => ({ public: true, username: undefined, password: undefined });
    const { inner, resolve } = await twoIndexes({ closed: { faults: [{ status }] }, entry });
    expect(await resolve(withExtra(inner.url))).toMatchObject({ outcome: "resolved", notChecked });
  });
});

describe.each(["redirect", "link"])("a %s to another origin", (fileHost) => {
  const elsewhere = (index) => index.requests.filter(({ origin }) => origin === index.fileOrigin);

  test("is followed without credentials when the host is listed", async () => {
    const { inner, resolve, catalog } = await twoIndexes({
      closed: { fileHost },
      entry: (index) => ({ "file-hosts": [index.fileOrigin] }),
    });
    expect(await catalog.download((await resolve(tiedTo(inner.url))).to)).toMatchObject({ trust: "verified" });
    expect(elsewhere(inner).map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  test("is refused when it is not, with the host and the remedy", async () => {
    const { inner, resolve, catalog } = await twoIndexes({ closed: { fileHost } });
    await expect(catalog.download((await resolve(tiedTo(inner.url))).to)).rejects.toMatchObject({
      message: expect.stringContaining(`\`${inner.fileOrigin}\`, which`),
      remedy: expect.stringContaining("file-hosts"),
    });
    expect(elsewhere(inner)).toEqual([]);
  });
});

describe("the default index", () => {
  test.each([
    [undefined, true],
    [{ public: true }, false],
    [{ public: true, "private-packages": ["DE*"] }, true],
    [{ public: true, "private-packages": ["acme-*"] }, false],
  ])("with credentials and the entry %j", async (entry, isPrivate) => {
    const index = await serve({ files, auth });
    const { resolve } = await connect(withLogin(index.url), { list: entry && [{ url: index.url, ...entry }] });
    const resolution = await resolve();
    expect(resolution).toMatchObject({ outcome: "resolved", private: isPrivate });
    expect(JSON.stringify(resolution)).not.toMatch("s3cret");
  });

  test("may have other credentials for other repositories", async () => {
    const index = await serve({ files, auth });
    const list = [
      { url: index.url, username: "other", password: "wrong", repositories: ["other/*"] },
      { url: index.url, ...auth, repositories: ["acme/*"] },
    ];
    const { resolve, indexes } = await connect(index.url, { list, audience: repository("acme/app") });
    const resolution = await resolve();
    expect([resolution.outcome, resolution.to.index]).toEqual(["resolved", undefined]);
    expect(await resolve({}, indexes.catalog(repository("other/app")))).toMatchObject({ outcome: "failed" });
  });

  test("with credentials in its address is closed to the repositories that the list leaves out", async () => {
    const index = await serve({ files, auth });
    const list = [{ url: index.url, repositories: ["acme/*"] }];
    const { resolve, indexes } = await connect(withLogin(index.url), { list, audience: repository("other/app") });
    expect([(await resolve()).outcome, index.requests]).toEqual(["failed", []]);
    expect(await resolve({}, indexes.catalog(repository("acme/app")))).toMatchObject({ outcome: "resolved" });
  });

  test("that forwards a name is followed to PyPI, with no credentials", async () => {
    const forwarding = { faults: [{ status: 302, headers: { location: "https://pypi.org/simple/demo/" } }] };
    const [own, pypi] = [await serve(forwarding), await serve({ files })];
    const { resolve, catalog } = await connect(withLogin(own.url), { pypi: pypi.url });
    const resolution = await resolve();
    expect([resolution.private, (await catalog.download(resolution.to)).trust]).toEqual([false, "verified"]);
    expect(pypi.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test("whose upload times are no release dates tells no age", async () => {
    const index = await serve({
      files: [wheel("1.0"), wheel("2.0", undefined, { "upload-time": "2025-05-31T00:00:00Z" })],
    });
    const { findings, to } = await (
      await connect(index.url, { list: [{ url: index.url, "upload-times": false }] })
    ).resolve();
    expect([findings, to.uploaded]).toEqual([[], undefined]);
  });

  test("names no password when it denies access", async () => {
    const index = await serve({ files, auth });
    const { notChecked } = await (await connect(withLogin(index.url, "outdated"))).resolve();
    expect(notChecked).toEqual([
      {
        what: "`demo`",
        why: `\`${new URL(index.url).host}\` denied access to \`demo\` (HTTP 401); check that its credentials are current`,
      },
    ]);
  });

  test.each([
    ["cli", "resolved"],
    ["server", "failed"],
  ])("takes .netrc in %s mode: %s", async (mode, outcome) => {
    const index = await serve({ files, auth });
    const env = { NETRC: fileWith(`machine 127.0.0.1 login ci password ${auth.password}`) };
    expect(await (await connect(index.url, { env, mode })).resolve()).toMatchObject({ outcome });
  });

  test("stands for PyPI, whose own addresses in a lock are then not fetched", async () => {
    const { resolve } = await twoIndexes({ open: [wheel("2.0")] });
    const locked = [{ url: `https://files.pythonhosted.org/packages/aa/${files[0].filename}`, hashes: {} }];
    expect(await resolve({ ...tiedTo("https://pypi.org/simple"), from: null })).toMatchObject({ outcome: "resolved" });
    expect(await resolve({ from: pin("1.0", { files: locked }) })).toMatchObject({ outcome: "failed" });
  });

  test.each(["/other/", "/team/../other/", "/team/..%2Fother/", "/team/..;/other/"])(
    "is not read at %s for a lock",
    async (path) => {
      const index = await serve({ files });
      const locked = [{ url: index.origin + path + files[0].filename, hashes: { sha256: sha256(files[0].bytes) } }];
      const { resolve } = await connect(`${index.origin}/team/simple/`);
      expect(await resolve({ from: null, to: pin("1.0", { files: locked }) })).toMatchObject({ outcome: "failed" });
    },
  );

  test("is not asked for what is no name", async () => {
    const { main, resolve } = await twoIndexes();
    expect(await resolve({ name: "../admin" })).toMatchObject({ outcome: "failed" });
    expect(main.requests).toEqual([]);
  });
});
