import { describe, expect, test } from "@jest/globals";
import { readSettings } from "../../src/github/contents.js";
import { snapshotAt } from "../../src/github/snapshot.js";
import { SETTINGS, stage } from "./stage.js";

const TREE = "GET /git/trees/{tree_sha}";
const BLOB = "GET /git/blobs/{file_sha}";
const ARCHIVE = ["GET /tarball/{ref}", "GET /codeload/{ticket}"];

const modules = (count: number, folder = "app") =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/m${index}.py`, `x = ${index}\n`]));

async function snapshotOf(files: object, options = {}) {
  const scene = await stage(files, options);
  return { ...scene, snapshot: snapshotAt(scene.api(), scene.repo.resolve("main").sha) };
}

async function readAll(snapshot: any, paths: string[]) {
  const files: [string, string][] = [];
  for await (const { path, bytes } of snapshot.readMany(paths)) files.push([path, Buffer.from(bytes).toString()]);
  expect(new Set(files.map(([path]) => path)).size).toBe(files.length);
  return Object.fromEntries(files);
}

describe("read", () => {
  test.each([
    ["utf16.txt", Buffer.from("\uFEFFdemo==1.0\r\n", "utf16le")],
    ["uv.lock", Buffer.alloc(2_000_000, "a")],
    ["Pipfile.lock", Buffer.from('{ "type": "symlink", "sha": "" }')],
    ["empty.txt", Buffer.alloc(0)],
    ["a b/c#d?e%2F{f}:é.txt", Buffer.from("x")],
  ])("gives the exact bytes of %s, and asks once", async (path, bytes) => {
    const { snapshot, asked } = await snapshotOf({ [path]: bytes });
    expect(bytes.equals(await snapshot.read(path))).toBe(true);
    await snapshot.read(path);
    expect(asked()).toHaveLength(1);
  });

  test("follows a link to a file, and gives null for whatever else is no file", async () => {
    const { snapshot } = await snapshotOf({
      "a/link.txt": { symlink: "../requirements.txt" },
      "out.txt": { symlink: "/etc/passwd" },
      vendor: { submodule: "https://github.example/acme/vendor" },
    });
    expect(String(await snapshot.read("a/link.txt"))).toBe("demo==1.0\n");
    for (const path of ["out.txt", "vendor", "a", "missing.txt", "..", "a/../requirements.txt", ""]) {
      expect([path, await snapshot.read(path)]).toEqual([path, null]);
    }
  });

  test("does not take an unknown commit for a missing file", async () => {
    const { api } = await stage();
    await expect(snapshotAt(api(), "0".repeat(40)).read("requirements.txt")).rejects.toMatchObject({ retryable: true });
  });

  test("names the limit for a file that GitHub will not serve", async () => {
    const { snapshot, github } = await snapshotOf({});
    github.fail({ status: 403, message: "The requested blob is too large to fetch via the API." });
    await expect(snapshot.read("requirements.txt")).rejects.toThrow("past the limit of 64 MB");
  });

  test("an oversized settings file is a mistake in it", async () => {
    const { api } = await stage({ [SETTINGS]: `fail-on: high\n#${"x".repeat(300_000)}` });
    expect(await readSettings(api())).toMatchObject({
      failOn: "high",
      failOnUnreadable: true,
      mistakes: [expect.stringContaining("past the limit")],
    });
  });
});

describe("tree", () => {
  test("lists files and links, and no folders or submodules", async () => {
    const { snapshot } = await snapshotOf({
      "a/link": { symlink: "x" },
      vendor: { submodule: "https://github.example/v" },
    });
    expect(await snapshot.tree()).toMatchObject({
      complete: true,
      entries: [
        { path: "a/link", symlink: true },
        { path: "requirements.txt", size: 10, symlink: false },
      ],
    });
  });

  test("walks the folders of a truncated listing", async () => {
    const files = { ...modules(8, "a/b"), ...modules(8, "a/c"), ...modules(3, "d") };
    const { snapshot } = await snapshotOf(files, { treeEntries: 10 });
    const { entries, complete } = await snapshot.tree();
    expect(entries.map(({ path }: any) => path)).toEqual([...Object.keys(files), "requirements.txt"]);
    expect(complete).toBe(true);
  });

  test("says so when one folder is too large to list", async () => {
    const { snapshot } = await snapshotOf(modules(11), { treeEntries: 10 });
    expect((await snapshot.tree()).complete).toBe(false);
  });
});

describe("readMany", () => {
  test("takes a few files as blobs, and leaves out links and what is not there", async () => {
    const { snapshot, asked } = await snapshotOf({ ...modules(2), "link.py": { symlink: "app/m0.py" } });
    expect(await readAll(snapshot, [...Object.keys(modules(2)), "link.py", "missing.py"])).toEqual(modules(2));
    expect(asked()).toEqual([TREE, BLOB, BLOB]);
  });

  test("takes many from one archive, whatever their names and sizes", async () => {
    const files = {
      ...modules(500),
      [`${"deep/".repeat(40)}é.py`]: "y\n",
      "empty.py": "",
      "big.py": "z\n".repeat(200_000),
    };
    const { snapshot, asked } = await snapshotOf({ ...files, "logo.png": Buffer.alloc(300_000, 7) });
    expect(await readAll(snapshot, Object.keys(files))).toEqual(files);
    expect(asked()).toEqual([TREE, ...ARCHIVE]);
  });

  test("gives what was committed where the archive hides or rewrites it", async () => {
    const files = { ...modules(20), ...modules(2, "tests"), "version.py": 'v = "$Format:%H$"\n' };
    const attributes = "/tests export-ignore\nversion.py export-subst\napp/*.py eol=crlf\n";
    const { snapshot, asked } = await snapshotOf({ ...files, ".gitattributes": attributes });
    expect(await readAll(snapshot, Object.keys(files))).toEqual(files);
    expect(asked()).toEqual([TREE, ...ARCHIVE, BLOB, BLOB, BLOB]);
  });

  test("spends no more than 100 requests on what the archive leaves out", async () => {
    const { snapshot, asked } = await snapshotOf({ ...modules(130), ".gitattributes": "*.py export-ignore\n" });
    expect(Object.keys(await readAll(snapshot, Object.keys(modules(130))))).toHaveLength(100);
    expect(asked()).toHaveLength(103);
  });

  test.each([{ cut: true }, { status: 502 }, { status: 200 }, { status: 404 }])(
    "outlasts an archive that meets %j",
    async (fault) => {
      const { snapshot, github } = await snapshotOf(modules(40));
      const injected = github.fail({ route: "/codeload/", ...fault });
      expect(await readAll(snapshot, Object.keys(modules(40)))).toEqual(modules(40));
      expect(injected.hits).toBe(1);
    },
  );

  test("throws in an outage, so that the search is tried again", async () => {
    const { snapshot, github } = await snapshotOf(modules(40));
    github.fail({ route: "/codeload/", times: Infinity });
    await expect(readAll(snapshot, Object.keys(modules(40)))).rejects.toMatchObject({ retryable: true });
  });
});
