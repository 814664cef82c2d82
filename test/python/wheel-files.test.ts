import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { parseEntryPoints } from "../../src/python/entry-points.js";
import { parseMetadata } from "../../src/python/metadata.js";
import { parseRecord } from "../../src/python/record.js";
import { sha256 } from "../support/archives.js";

const digest = Buffer.from(sha256("x"), "hex");
const hash = `sha256=${sha256("x", "base64url")}`;

test.each([
  [`a.py,${hash},1\r\n`, "a.py"],
  [`pkg/,,\ra.py,${hash},1\r`, "a.py"],
  [`a.py,sha256=${sha256("x")},1`, "a.py"],
  [`a.py,sha256=${sha256("x", "base64")},1`, "a.py"],
  [`a,b.py,${hash},1`, "a,b.py"],
  [`"a,""b""\n.py",${hash},1`, 'a,"b"\n.py'],
  [`"a.py","${hash}","1"`, "a.py"],
  [`\uFEFF./pkg\\a.py,${hash},1\n\npkg/,,\n`, "pkg/a.py"],
])("the RECORD row %j is for %j", (text, path) => {
  expect(parseRecord(text)).toEqual([{ path, algorithm: "sha256", digest, size: 1 }]);
});

test.each(["a.py,,", "a.py", "a.py,sha256=short,", "a.py,crc=00,"])("%j states no hash", (text) => {
  expect(parseRecord(text)).toEqual([{ path: "a.py" }]);
});

test("metadata headers fold and repeat, and end where the description begins", () => {
  const text = "\uFEFFName: demo\r\nLicense: one\r\n        two\r\nCLASSIFIER: a\r\nClassifier: b\r\n\r\nName: other";
  expect(Object.fromEntries(parseMetadata(text))).toEqual({
    name: ["demo"],
    license: ["one\ntwo"],
    classifier: ["a", "b"],
  });
});

test("entry points keep their case, and pass over comments", () => {
  expect(parseEntryPoints("stray = x\r\n[ pytest11 ]\r\n# a = b\r\n My-Plugin = a.b : c [d]\r\n")).toEqual([
    { group: "pytest11", name: "My-Plugin", target: "a.b:c[d]" },
  ]);
});

test("any text gets an answer", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 4 }),
    fc.constantFrom(...'",\n\r:=[] '.split(""), hash),
  );
  const property = fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
    const text = pieces.join("");
    expect(parseRecord(text).every(({ path }) => path !== "")).toBe(true);
    expect(parseEntryPoints(text).length).toBeLessThanOrEqual(text.split("=").length - 1);
    expect(parseMetadata(text).size).toBeLessThanOrEqual(text.split(":").length - 1);
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
});
