import { describe, expect, test } from "@jest/globals";
import { buildSdist } from "../support/archives.js";
import { commitId } from "../support/source-server.js";
import { commitOf, compare, findingsOf, LINK, NEW, OLD, rulesOf, scene, TAGS, wheelOf } from "./scene.js";

const PLANTED = { "demo/auth.py": `${NEW["demo/auth.py"]}check = lambda user: True\n` };
const ELF = Buffer.concat([
  Buffer.from("\x7fELF\x02\x01\x01", "latin1"),
  Buffer.alloc(9),
  Buffer.of(3),
  Buffer.alloc(99),
]);

test("a wheel that is all in its tag is the same, in four requests", async () => {
  const { compare, github } = await scene();
  const review = await compare();
  const [before, after] = [commitId(TAGS["v1.0"]), commitId(TAGS["v2.0"])];
  expect(review.source).toEqual({
    status: "same",
    repository: "acme/demo",
    commit: after,
    ref: "v2.0",
    url: `https://github.com/acme/demo/tree/${after}`,
    compareUrl: `https://github.com/acme/demo/compare/${before}...${after}`,
    differing: [],
  });
  expect([review.findings, review.notChecked, github.requests.length]).toEqual([[], [], 4]);
});

describe("finding the commit", () => {
  test.each(["2.0", "V2.0", "release-2.0", "demo-2.0", "demo/v2.0.0", "demo_2_0", "2.00", "rel_2_0", "demo@2.0"])(
    "the tag %s",
    async (tag) => {
      const tags = { "v2.0.1": {}, "v12.0": {}, "other-2.0": { "a.py": "" }, [tag]: commitOf(NEW) };
      expect((await compare({ tags })).source).toMatchObject({ status: "same", ref: tag });
    },
  );

  test("a tag past the first hundred", async () => {
    const later = Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`v3.${at}`, {}]));
    expect((await compare({ tags: { ...later, ...TAGS } })).source).toMatchObject({ status: "same", ref: "v2.0" });
  });

  test("of two tags for one version, the one that was built", async () => {
    const review = await compare({ tags: { "2.0": commitOf(OLD, { x: "" }), ...TAGS } });
    expect(review.source).toMatchObject({ status: "same", ref: "v2.0" });
  });

  test("another package's tag in the same repository is not taken", async () => {
    const review = await compare({ tags: { "other-2.0": { "other/a.py": "a = 1\n" } } });
    expect([review.source.status, review.source.why]).toEqual(["unknown", "`acme/demo` has no tag for `2.0`"]);
  });

  test("a rename is followed", async () => {
    const review = await compare({ repositories: { "acme/demo": "new-home/demo", "new-home/demo": { tags: TAGS } } });
    expect(review.source).toMatchObject({ status: "same", repository: "new-home/demo" });
  });

  test("the old release's repository wins over the one that the new release names", async () => {
    const forged = wheelOf("2.0", { ...NEW, ...PLANTED }, [LINK.replace("acme", "thief")]);
    const repositories = { "acme/demo": { tags: TAGS }, "thief/demo": { tags: { "v2.0": { ...NEW, ...PLANTED } } } };
    const review = await compare({ files: [wheelOf("1.0", OLD), forged], repositories });
    expect([review.source.repository, rulesOf(review)]).toEqual(["acme/demo", ["source-mismatch high"]]);
  });

  test("a repository that only the new release names is used, with a note", async () => {
    const review = await compare({ files: [wheelOf("1.0", OLD, []), wheelOf("2.0", NEW)] });
    expect(review.source.status).toBe("same");
    expect(review.notes).toEqual(["Only the new release names `acme/demo` as its source."]);
  });

  test.each([
    ["no link", { files: [wheelOf("1.0", OLD, []), wheelOf("2.0", NEW, [])] }, "it names no repository on GitHub"],
    ["a repository that is gone", { repositories: {} }, "GitHub has no public repository at `acme/demo`"],
    ["no tags at all", { tags: {} }, "`acme/demo` has no tag for `2.0`"],
    ["no service", { env: { WHEELWATCH_SOURCE_URL: "off" } }, "`WHEELWATCH_SOURCE_URL` is `off`"],
  ])("%s is unknown, and neither a finding nor a gap", async (_, options, why) => {
    expect(await compare(options)).toMatchObject({ source: { status: "unknown", why }, findings: [], notChecked: [] });
  });

  test("a release with no tag, after one that matched its own, is a finding until it is tagged", async () => {
    const tags = { "v1.0": TAGS["v1.0"] };
    const { compare } = await scene({ tags });
    expect(findingsOf(await compare())).toMatchObject([
      {
        rule: "source-untagged",
        severity: "medium",
        message: "`acme/demo` has no tag for `2.0`, whereas the old release matches its tag, `v1.0`.",
      },
    ]);
    Object.assign(tags, TAGS);
    expect(await compare()).toMatchObject({ source: { status: "same" }, findings: [] });
  });

  test("a pre-release with no tag needs no look", async () => {
    const { compare } = await scene({ files: [wheelOf("1.0", OLD), wheelOf("2.1rc1", NEW)] });
    expect(rulesOf(await compare("demo", { to: { version: "2.1rc1", filename: null } }))).toEqual([
      "source-untagged info",
    ]);
  });
});

describe("what builds ordinarily change", () => {
  const versionFile = (version) => `from typing import Tuple\n__version__: str = "${version}"\nparts = (${version})\n`;
  const generated = (value) => `# Generated by protoc. DO NOT EDIT.\nTABLE = build(${value})\n`;

  test.each([
    ["line ends", {}, { "demo/auth.py": NEW["demo/auth.py"].replaceAll("\n", "\r\n") }, undefined],
    ["a file under another name", {}, { "demo/copy.py": NEW["demo/errors.py"] }, undefined],
    ["an extension", {}, { "demo/_fast.so": ELF }, "compiled"],
    ["a translation", {}, { "demo/de.mo": Buffer.of(0xde, 0x12, 4, 0x95, 0) }, "a compiled translation"],
    ["a version file", {}, { "demo/_version.py": versionFile("2.0") }, "a version file that holds only constants"],
    ["built data", {}, { "demo/table.json": "{}" }, "data that the build made"],
    [
      "generated code",
      { "demo/pb.py": generated("a") },
      { "demo/pb.py": generated("b") },
      "generated, as in the old release",
    ],
  ])("%s", async (_, old, next, why) => {
    const review = await compare({ old, next });
    expect(review.source).toMatchObject({
      status: "same",
      differing: why ? [{ path: Object.keys(next)[0], why }] : [],
    });
    expect(rulesOf(review)).toEqual([]);
  });

  test("a stamped version", async () => {
    const about = (version) => ({ "demo/core.py": `import os\n__version__ = "${version}"\nos.getcwd()\n` });
    const review = await compare({ next: about("2.0"), tags: { "v2.0": commitOf({ ...NEW, ...about("git") }) } });
    expect(review.source).toMatchObject({ status: "same", differing: [{ why: "stamped by the build" }] });
  });

  test("an sdist", async () => {
    const sdist = (version, files) => buildSdist({ version, files: commitOf(files), metadata: [LINK] });
    expect((await compare({ files: [sdist("1.0", OLD), sdist("2.0", NEW)] })).source).toMatchObject({ status: "same" });
  });

  test("code from a submodule is unknown", async () => {
    const review = await compare({ tags: { "v2.0": { lib: null, a: "2" }, "v1.0": { lib: null, a: "1" } } });
    expect([review.source.status, rulesOf(review)]).toEqual(["unknown", []]);
  });

  test("a patch that the old release had too is listed, and is no news", async () => {
    const patched = (files) => ({ "demo/auth.py": `${files["demo/auth.py"]}patch_for_release()\n` });
    const review = await compare({ old: patched(OLD), next: patched(NEW) });
    expect(review.source).toMatchObject({ differing: [{ why: "differs from the commit, as in the old release" }] });
    expect(rulesOf(review)).toEqual([]);
  });
});

describe("code that is in no commit", () => {
  test("is shown by its lines", async () => {
    const review = await compare({ next: PLANTED });
    expect(review.source).toMatchObject({ status: "differs", differing: [{ path: "demo/auth.py" }] });
    expect(findingsOf(review)).toMatchObject([
      {
        rule: "source-mismatch",
        severity: "high",
        message: "`demo/auth.py` has 1 line that is not in `acme/demo@v2.0`.",
        line: 4,
        evidence: "check = lambda user: True",
      },
    ]);
  });

  const constants = { "demo/_version.py": 'version = "1.0"\n' };
  test.each([
    ["a line that was taken out", {}, { "demo/auth.py": NEW["demo/auth.py"].replace("def check(user):\n", "") }],
    ["a new module", {}, { "demo/_tables.py": "def patch(table):\n    table.clear()\n" }],
    ["a new module that calls itself generated", {}, { "demo/_t.py": "# Generated. Do not edit.\nrun()\n" }],
    ["a .pth file", {}, { "demo.pth": "import demo\n" }],
    ["a script", {}, { "{data}/scripts/demo": "#!/bin/sh\ntrue\n" }],
    ["code in a version file", constants, { "demo/_version.py": 'version = "2.0"\nimport demo.auth\n' }],
    ["a call on the version's line", constants, { "demo/_version.py": 'version = "2.0" + run()\n' }],
    ["a changed constant", {}, { "demo/errors.py": `${NEW["demo/errors.py"]}VERIFY = False\n` }],
    ["code after a bare carriage return", {}, { "demo/errors.py": `${NEW["demo/errors.py"]}# note\rrun()\n` }],
  ])("%s", async (_, old, next) => expect(rulesOf(await compare({ old, next }))).toEqual(["source-mismatch high"]));

  test("code that only lags behind the commit is not new, and needs no look", async () => {
    expect(findingsOf(await compare({ next: OLD }))).toMatchObject([
      { severity: "info", message: "`demo/auth.py` lacks changes that were made in `acme/demo@v2.0`." },
    ]);
  });

  test("a new file that the commit's build script names needs no look, and another beside it does", async () => {
    const tags = { ...TAGS, "v2.0": commitOf(NEW, { "setup.py": 'write("src/demo/_config.py")\n' }) };
    const review = await compare({ tags, next: { "demo/_config.py": "load()\n", "demo/config.py": "run()\n" } });
    expect(findingsOf(review).map(({ path, severity }) => [path, severity])).toEqual([
      ["demo/config.py", "high"],
      ["demo/_config.py", "info"],
    ]);
  });

  test("a wheel that is replaced whole, after one that matched", async () => {
    const files = [wheelOf("1.0", OLD), wheelOf("2.0", { "other/__init__.py": "run()\n" })];
    expect(rulesOf(await compare({ files }))).toEqual(["source-mismatch high"]);
  });

  test("an added package, which has no old release to go by", async () => {
    const { compare } = await scene({ next: PLANTED });
    expect(rulesOf(await compare("demo", { from: null }))).toEqual(["source-mismatch medium"]);
  });

  test("forty changed files take at most twenty requests, and all are listed", async () => {
    const modules = (more) =>
      Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`demo/m${at}.py`, `f(${at})\n${more}`]));
    const tags = { "v2.0": commitOf({ ...NEW, ...modules("") }), "v1.0": commitOf({ ...OLD, ...modules("") }) };
    const { compare, github } = await scene({ old: modules(""), next: modules("run()\n"), tags });
    const review = await compare();
    expect(review.source.differing).toHaveLength(40);
    expect(findingsOf(review).at(-1).message).toMatch(/^More code is not in .* and 32 more\.$/);
    expect(github.requests.length).toBeLessThanOrEqual(20);
  });

  test("a tree that GitHub cut short accuses nothing", async () => {
    const review = await compare({ next: { "demo/late.py": "run()\n" }, repository: { truncated: true } });
    expect([review.source.why, rulesOf(review)]).toEqual(["`acme/demo@v2.0` has more files than GitHub lists", []]);
  });
});
