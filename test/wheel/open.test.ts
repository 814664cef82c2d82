import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { deflateRawSync, gunzipSync, gzipSync } from "node:zlib";
import { WheelwatchError } from "../../src/model/errors.js";
import { openDistribution } from "../../src/wheel/open.js";
import { buildSdist, buildTarGz, buildWheel, buildZip, sha256 } from "../support/archives.js";
import { open } from "../support/update.js";

const files = { "demo/__init__.py": "x = 1\n" };
const wheelWith = (extra, zip = {}) => buildWheel({ files, edit: (entries) => [...entries, ...extra], zip });
const rewrap = (bytes) => ({ filename: "demo-1.0-py3-none-any.whl", bytes });
const places = ({ members }) => members.map(({ destination, installPath }) => `${destination}:${installPath}`);

async function readAll(archive) {
  const opened = await open(archive);
  try {
    return opened.members.map((member) => member.read());
  } finally {
    opened.close();
  }
}

describe("wheels", () => {
  test.each([
    ["{data}/purelib/a.pth", "site-packages:a.pth"],
    ["{data}/platlib/demo/a.so", "site-packages:demo/a.so"],
    ["{data}/data/lib/python3.12/site-packages/a.pth", "site-packages:a.pth"],
    ["{data}/data/bin/python", "scripts:python"],
    ["{data}/data/share/a.txt", "data:share/a.txt"],
    ["other.data/scripts/tool", "scripts:tool"],
    ["./demo/x/../a.py", "site-packages:demo/a.py"],
    ["demo/_vendor/six-1.0.dist-info/METADATA", "site-packages:demo/_vendor/six-1.0.dist-info/METADATA"],
    ["{dist-info}/licenses/LICENSE", "metadata:licenses/LICENSE"],
  ])("%s is installed as %s", async (path, place) => {
    expect(places(await open(buildWheel({ files: { [path]: "" } })))[0]).toBe(place);
  });

  test.each([false, true])("an honest wheel has no faults (zip64: %s)", async (zip64) => {
    const opened = await open(wheelWith([{ path: "demo/folder/" }, { path: "demo/é.py", stored: true }], { zip64 }));
    expect(opened).toMatchObject({ kind: "wheel", name: "demo", version: "1.0", faults: [], partial: false });
    expect(opened.members.map(({ path }) => path)).toContain("demo/é.py");
    expect(Buffer.from(opened.members[0].digest("sha256")!).toString("hex")).toBe(sha256("x = 1\n"));
  });

  test("a renamed file is identified by its metadata", async () => {
    const { bytes } = buildWheel({ name: "My_Lib", version: "3.1" });
    expect(await open({ filename: "old.whl", bytes })).toMatchObject({ name: "my-lib", version: "3.1" });
  });

  test("the last of two entries with one name stands, as in pip", async () => {
    const { members } = await open(wheelWith([{ path: "demo/__init__.py", content: "second" }]));
    expect(members.filter(({ path }) => path === "demo/__init__.py").map(({ size }) => size)).toEqual([6]);
  });

  test("an entry past the declared count is listed", async () => {
    const opened = await open(wheelWith([{ path: "hidden.pth" }], { count: 4 }));
    expect(opened.members.at(-1)?.path).toBe("hidden.pth");
    expect(opened.faults).toEqual([{ kind: "hidden-entries", detail: "it declares 4 entries and holds 5" }]);
  });

  const secondName = Buffer.concat([Buffer.from("757009000143beb7e8", "hex"), Buffer.from("b.py")]);
  test.each([
    ["duplicate-member", wheelWith([{ path: "demo/__init__.py" }])],
    ["duplicate-member", wheelWith([{ path: "./demo/__init__.py" }])],
    ["duplicate-member", wheelWith([{ path: "demo-1.0.data/purelib/demo/__init__.py" }])],
    ["escaping-path", wheelWith([{ path: "../a.py" }])],
    ["escaping-path", wheelWith([{ path: "/etc/a" }])],
    ["escaping-path", wheelWith([{ path: "demo\\..\\..\\a.py" }])],
    ["header-mismatch", wheelWith([{ path: "a.py", local: { path: "b.py" } }])],
    ["header-mismatch", wheelWith([{ path: "a.py", local: { size: 9 } }])],
    ["header-mismatch", wheelWith([{ path: "a", central: { extra: secondName } }])],
    ["hidden-entries", rewrap(Buffer.concat([Buffer.alloc(64), buildWheel().bytes]))],
    ["hidden-entries", rewrap(Buffer.concat([buildWheel().bytes, Buffer.alloc(64)]))],
  ])("%s is noted (%#)", async (kind, wheel) => {
    expect((await open(wheel)).faults.map((fault) => fault.kind)).toEqual([kind]);
  });

  test("sizes that follow the data are no disagreement", async () => {
    const streamed = { path: "a.py", content: "x", local: { flags: 8, size: 0, compressedSize: 0, crc: 0 } };
    expect((await open(wheelWith([streamed]))).faults).toEqual([]);
  });

  test.each([
    ["is not a zip file", rewrap(Buffer.from("<html>Not found</html>"))],
    ["is not a zip file", rewrap(Buffer.alloc(0))],
    ["cut short", rewrap(buildWheel().bytes.subarray(0, -30))],
    ["no .dist-info folder", rewrap(buildZip([{ path: "a.py" }]))],
    ["several .dist-info folders", wheelWith([{ path: "demo-2.0.dist-info/METADATA" }])],
    ["entries overlap", wheelWith([{ path: "a.py", central: { offset: 0 } }])],
    ["entries overlap", wheelWith([{ path: "a.py", central: { compressedSize: 500 } }])],
    ["is encrypted", wheelWith([{ path: "a.py", central: { flags: 1 } }])],
    ["method 93", wheelWith([{ path: "a.py", central: { method: 93 } }])],
    ["is damaged", wheelWith([{ path: "a.py", content: "x", central: { crc: 1 } }])],
    ["is damaged", wheelWith([{ path: "a.py", content: Buffer.alloc(1e6), central: { size: 10 } }])],
    ["200 unpacked bytes per packed byte", wheelWith([{ path: "a.py", central: { size: 4e9 } }])],
    ["250,000 members", wheelWith([], { count: 1_000_000, zip64: true })],
    ["only .whl, .tar.gz, .tar and .zip", { filename: "demo-1.0.tar.bz2", bytes: Buffer.from("BZh") }],
  ])("refuses: %s (%#)", async (cause, archive) => {
    await expect(readAll(archive)).rejects.toThrow(cause);
  });

  test("a missing file is named", async () => {
    await expect(openDistribution({ path: "/nowhere/a.whl", filename: "a.whl" })).rejects.toThrow(
      "`a.whl` cannot be read: there is no such file",
    );
  });

  test("the head of a large member is had without the rest", async () => {
    const content = Buffer.from(Array.from({ length: 60_000 }, (_, line) => `line ${line}\n`).join(""));
    const damagedEnd = { path: "a.txt", content, central: { crc: 1, compressedSize: deflateRawSync(content).length } };
    const member = (await open(wheelWith([damagedEnd]))).members.at(-1)!;
    expect(Buffer.from(member.head()!)).toEqual(content.subarray(0, 4096));
  });
});

describe("sdists", () => {
  test.each([
    [["demo/__init__.py", "tests/__init__.py", "setup.py"], ["demo/__init__.py"]],
    [["src/ns/lib/a.py", "setup.py"], ["ns/lib/a.py"]],
    [["demo.py", "conftest.py", "lib/helper.py"], ["demo.py"]],
    [["lib/other/__init__.py", "hook/a.py"], ["other/__init__.py"]],
  ])("of %j, %j would be installed", async (paths, installed) => {
    const opened = await open(buildSdist({ files: Object.fromEntries(paths.map((path) => [path, ""])) }));
    const expected = installed.map((path) => `site-packages:${path}`);
    expect(places(opened).filter((place) => place.startsWith("site-packages"))).toEqual(expected);
  });

  test("the .egg-info says where the packages are", async () => {
    const eggInfo = { "py/demo.egg-info/PKG-INFO": "", "py/demo.egg-info/top_level.txt": "one\n" };
    const opened = await open(buildSdist({ files: { ...eggInfo, "py/one/a.py": "", "py/two/__init__.py": "" } }));
    expect(places(opened).slice(-2)).toEqual(["site-packages:one/a.py", "source:py/two/__init__.py"]);
  });

  test("a plain tar is read like a gzipped one", async () => {
    const sdist = buildSdist({ files });
    const plain = await open({ filename: "demo-1.0.tar", bytes: gunzipSync(sdist.bytes) });
    expect(places(plain)).toEqual(places(await open(sdist)));
    await expect(open({ ...sdist, filename: "demo-1.0.tar" })).rejects.toThrow("its name says otherwise");
  });

  test("a link is a file that holds its target's name, and a long path survives", async () => {
    const long = `demo-1.0/${"deep/".repeat(40)}é.py`;
    const bytes = buildTarGz([{ path: "demo-1.0/link", type: "2", link: "/etc/passwd" }, { path: long }]);
    const { members } = await open({ filename: "demo-1.0.tar.gz", bytes });
    expect(members.map((member) => [member.path, Buffer.from(member.read()!).toString()])).toEqual([
      ["demo-1.0/link", "/etc/passwd"],
      [long, ""],
    ]);
  });

  test.each([
    ["not a whole gzipped tar file", buildSdist().bytes.subarray(0, 60)],
    ["not a whole gzipped tar file", gzipSync("no tar".repeat(200))],
    ["compressed twice", gzipSync(buildSdist().bytes)],
  ])("refuses: %s (%#)", async (cause, bytes) => {
    await expect(open({ filename: "demo-1.0.tar.gz", bytes })).rejects.toThrow(cause);
  });
});

test.each([wheelWith([]), wheelWith([], { zip64: true }), buildSdist({ files })])(
  "a damaged $filename is read or refused with our own error (%#)",
  async ({ filename, bytes }) => {
    const damage = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(damage, async (edits) => {
      const damaged = Buffer.from(bytes);
      for (const [at, byte] of edits) damaged[at] = byte;
      const outcome = await readAll({ filename, bytes: damaged }).catch((error) => error);
      expect(Array.isArray(outcome) || outcome instanceof WheelwatchError ? "ours" : outcome).toBe("ours");
    });
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 150) });
  },
);
