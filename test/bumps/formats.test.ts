import { describe, expect, test } from "@jest/globals";
import { bumpsOf, edited } from "./change.js";
import {
  digest,
  HOST,
  lockPackage,
  pdmLock,
  pipfileLock,
  poetryLock,
  SAMPLES,
  uvLock,
  uvPackage,
  uvProject,
  wheel,
} from "./samples.js";

describe.each(Object.entries(SAMPLES))("%s", (path, sample) => {
  test("gives the bump, its line and its hash", async () => {
    const text = sample("2.10");
    const bumps = await bumpsOf({ [`svc/${path}`]: sample("2.9") }, { [`svc/${path}`]: text });
    expect(bumps).toMatchObject({
      changes: [{ name: "demo", from: { version: "2.9" }, to: { version: "2.10", source: { kind: "default" } } }],
      ranges: [],
      other: [],
      repins: [],
      notChecked: [],
    });
    const { sites, to } = bumps.changes[0]!;
    expect(text.split("\n")[sites[0]!.line! - 1]).toMatch(/demo|2\.10/);
    const hashes = text.includes("sha256") ? [{ sha256: digest(wheel("demo", "2.10")) }] : [];
    expect(to!.files.map((file) => file.hashes)).toEqual(hashes);
  });

  test.each<[string, (text: string) => string | Buffer]>([
    ["a byte order mark", (text) => `\uFEFF${text}`],
    ["UTF-16 and CRLF", (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["bare carriage returns", (text) => text.replaceAll("\n", "\r")],
    ["trailing spaces", (text) => text.replaceAll("\n", " \t\n")],
    ["tabs", (text) => text.replaceAll(/^ +/gm, (indent) => "\t".repeat(indent.length / 2))],
    ["capitals in names", (text) => text.replaceAll(/(?<!\/)(demo|steady)(?!-)/g, (name) => name.toUpperCase())],
    ["no last newline", (text) => text.trimEnd()],
  ])("reads the same with %s", async (_, save) => {
    expect(await edited(path, sample("1"), save(sample("2")))).toEqual(["demo 1 > 2"]);
  });

  test("UTF-16 with no byte order mark, which pip cannot read, is named on one side or both", async () => {
    const unmarked = (version: string) => Buffer.from(sample(version), "utf16le");
    const named = expect.arrayContaining([expect.stringContaining("UTF-16 with no byte order mark")]);
    expect(await edited(path, sample("1"), unmarked("2"))).toEqual(named);
    expect(await edited(path, unmarked("1"), unmarked("2"))).toEqual(named);
  });
});

describe("locks", () => {
  const entry = (fields: string) => `\n[[package]]\nname = "a"\nversion = "1"\n${fields}\n`;
  const pylock = (fields: string) => `lock-version = "1.0"\n[[packages]]\nname = "a"\n${fields}\n`;

  test.each<[string, (commit: string) => string]>([
    ["uv.lock", (commit) => uvLock(entry(`source = { git = "https://h/r?branch=main#${commit}" }`))],
    [
      "poetry.lock",
      (commit) =>
        poetryLock(
          entry(`source = { type = "git", url = "https://h/r", reference = "main", resolved_reference = "${commit}" }`),
        ),
    ],
    ["pdm.lock", (commit) => pdmLock(entry(`git = "https://h/r"\nref = "main"\nrevision = "${commit}"`))],
    ["pylock.dev.toml", (commit) => pylock(`vcs = { type = "git", url = "https://h/r", commit-id = "${commit}" }`)],
    ["Pipfile.lock", (ref) => pipfileLock({ a: { git: "git+https://h/r", ref } })],
    ["pixi.lock", (commit) => `version: 6\npackages:\n- pypi: git+https://h/r@${commit}\n  name: a\n  version: 1`],
    ["pyproject.toml", (commit) => `[tool.poetry.dependencies]\na = { git = "https://h/r", rev = "${commit}" }`],
    [
      "pyproject.toml",
      (commit) => `[project]\ndependencies = ["a"]\n[tool.uv.sources]\na = { git = "https://h/r", rev = "${commit}" }`,
    ],
  ])("%s gives a checkout in pip's spelling", async (path, sample) => {
    expect(await edited(path, sample("abc"), sample("def"))).toEqual([
      "git a git+https://h/r@abc > git+https://h/r@def",
    ]);
  });

  test("a checkout that moves in a manifest and in its lock is one entry", async () => {
    const files = (tag: string, commit: string) => ({
      "pyproject.toml": `[project]\ndependencies = ["a @ git+https://h/r@${tag}"]`,
      "uv.lock": uvLock(entry(`source = { git = "https://h/r?tag=${tag}#${commit}" }`)),
    });
    const { other } = await bumpsOf(files("v1", "abc"), files("v2", "def"));
    expect(other).toMatchObject([
      { to: "git+https://h/r@def", locations: [{ file: "uv.lock" }, { file: "pyproject.toml" }] },
    ]);
  });

  test("an archive that changes behind its URL is listed", async () => {
    const sample = (hash: string) => pylock(`archive = { url = "https://h/a.zip", hashes = { sha256 = "${hash}" } }`);
    expect(await edited("pylock.toml", sample("aa"), sample("bb"))).toEqual([
      "url a https://h/a.zip > https://h/a.zip",
    ]);
  });

  test("uv's workspace members are left out, and other folders are listed", async () => {
    const local = (name: string) => `\n[[package]]\nname = "${name}"\nsource = { editable = "../${name}" }\n`;
    const after = uvLock('[manifest]\nmembers = ["app", "lib"]\n', uvProject(""), local("lib"), local("tool"));
    expect(await edited("uv.lock", uvLock(uvProject("")), after)).toEqual(["path tool - > ../tool"]);
  });

  test("a file keeps its name, address and size", async () => {
    const { changes } = await bumpsOf({}, { "uv.lock": uvLock(uvPackage("a", "1+x").replace("a-1+x-", "a-1%2Bx-")) });
    expect(changes[0]!.to!.files).toMatchObject([
      { filename: wheel("a", "1+x"), url: `${HOST}/${wheel("a", "1%2Bx")}`, size: 10 },
    ]);
  });

  test.each([
    [
      "poetry.lock",
      `${entry("")}[metadata.files]\nA = [{ file = "a-1.tar.gz", hash = "sha256:aa" }, { file = "a-1.1.tar.gz", hash = "sha256:bb" }]`,
      "aa",
    ],
    ["poetry.lock", `${entry("")}[metadata.hashes]\na = ["${digest("a")}"]`, digest("a")],
    [
      "pdm.lock",
      `${entry("")}[metadata]\nlock_version = "3.1"\n[metadata.files]\n"a 1" = [{ file = "a-1.zip", hash = "sha256:aa" }]`,
      "aa",
    ],
    ["pylock.toml", pylock('sdist = { name = "a-1.tar.gz", hashes = { sha256 = "AA" } }'), "aa"],
  ])("an older or sparser %s is read", async (path, text, sha256) => {
    const { changes } = await bumpsOf({}, { [path]: text });
    expect(changes).toMatchObject([{ to: { version: "1", files: [{ hashes: { sha256 } }] } }]);
  });

  test("PDM's entries for extras are one package", async () => {
    const sample = (version: string) => pdmLock(lockPackage("a", version), lockPackage("a", version, 'extras = ["X"]'));
    const { changes } = await bumpsOf({ "pdm.lock": sample("1") }, { "pdm.lock": sample("2") });
    expect(changes).toMatchObject([{ to: { files: [{}] }, sites: [{ extras: ["x"] }] }]);
  });
});

describe("manifests", () => {
  test.each([
    ["pyproject.toml", '[project.optional-dependencies]\nx = ["a>=V", "app[y]>=V"]\n[project]\nname = "App"'],
    ["pyproject.toml", '[dependency-groups]\nx = [{ include-group = "y" }, "a>=V"]'],
    ["pyproject.toml", '[build-system]\nrequires = ["a>=V"]'],
    ["pyproject.toml", '[tool.uv]\ndev-dependencies = ["a>=V", "b>=V"]\nsources.b.workspace = true'],
    ["pyproject.toml", '[tool.pdm.dev-dependencies]\nx = ["a>=V", "-e file:///${PROJECT_ROOT}/"]'],
    ["pyproject.toml", '[tool.poetry.group.x.dependencies.a]\nversion = ">=V"'],
    ["pyproject.toml", '[project]\ndependencies = ["a (>=V)"]\n[tool.poetry.dependencies]\na = { source = "x" }'],
    ["Pipfile", '[docs]\nA = { version = ">=V", extras = ["x"] }\n[scripts]\nb = "run V"'],
    ["setup.cfg", "[options]\nsetup-requires: b; a>=V"],
    ["setup.cfg", "[options.extras_require]\nx =\n  # why\n\n  a>=V; os_name=='nt'  # why\nall = %(x)s"],
  ])("%s: %j", async (path, text) => {
    expect(await edited(path, text.replaceAll("V", "1"), text.replaceAll("V", "2"))).toEqual(["range a >=1 > >=2"]);
  });

  test.each([
    ["^1.2.3", [">=1.2.3,<2"]],
    ["^0.2.3", [">=0.2.3,<0.3"]],
    ["^0.0.3", [">=0.0.3,<0.0.4"]],
    ["^0.0", [">=0.0,<0.1"]],
    ["^0", [">=0,<1"]],
    ["^21.5b1", [">=21.5b1,<22"]],
    ["~1.2.3", [">=1.2.3,<1.3"]],
    ["~1", [">=1,<2"]],
    ["~=1.2", ["~=1.2"]],
    ["1.2.x", ["==1.2.*"]],
    [">= 1.2 < 2, !=1.5", [">=1.2,<2,!=1.5"]],
    [">=1.2.*", [">=1.2"]],
    ["^1 || 3.1", [">=1,<2", "==3.1"]],
    ["*", [""]],
  ])("Poetry's %s admits %j", async (constraint, admitted) => {
    const { ranges } = await bumpsOf({}, { "pyproject.toml": `[tool.poetry.dependencies]\na = "${constraint}"` });
    expect(ranges.map(({ admits }) => admits.to)).toEqual([admitted]);
  });

  test("a move from Poetry's table to the standard one is no change", async () => {
    const [before, after] = ['[tool.poetry.dependencies]\na = "^1.2"', '[project]\ndependencies = ["a (>=1.2,<2.0)"]'];
    expect(await edited("pyproject.toml", before, after)).toEqual([]);
  });
});
