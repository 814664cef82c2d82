import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { type Link, readLink, writeLink } from "../../../src/service/diff-page/links.js";

const SEEDED = { seed: 7, numRuns: 300 };
const release = (version: string, filename: string, more = {}) => ({
  version,
  filename,
  fingerprint: "AAAAAAAA",
  ...more,
});
const USUAL: Link = {
  name: "demo-lib",
  from: release("1.0", "demo_lib-1.0-py3-none-any.whl"),
  to: release("1.1", "demo_lib-1.1-py3-none-any.whl"),
  expires: null,
};

test("the format is fixed, since links stay in comments for years", () => {
  expect(writeLink(USUAL, "secret")).toBe("v1/demo-lib/1.0/1.1/WyJBQUFBQUFBQSIsIkFBQUFBQUFBIl0.NSlgIM-raq8IvGRNYzSmTw");
});

test.each<[string, Partial<Link>]>([
  ["pure wheels", {}],
  ["an added package", { from: null }],
  ["a platform wheel", { to: release("1.1", "demo_lib-1.1-cp313-cp313-win_amd64.whl") }],
  ["an sdist under another spelling", { to: release("1.1", "Demo.Lib-1.1.0.tar.gz") }],
  ["an epoch and a local version", { to: release("1!2+cpu", "demo_lib-1!2+cpu-py3-none-any.whl") }],
  ["no known hash", { to: release("1.1", "demo_lib-1.1.zip", { fingerprint: "" }) }],
  ["a private index", { to: { ...USUAL.to, index: "https://pkg.example/a b/" }, expires: 20_008 }],
])("reads back %s, with that secret alone", (_, fields) => {
  const link = { ...USUAL, ...fields };
  const text = writeLink(link, "secret");
  expect(text).toMatch(/^[\w./%-]+$/);
  expect(readLink(text, "secret")).toEqual(link);
  expect(readLink(decodeURIComponent(text), "secret")).toEqual(link);
  expect(readLink(text, "another")).toBeNull();
});

test("no edit of a link reads as another link, or throws", () => {
  const text = writeLink(USUAL, "secret");
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(3), fc.string({ unit: "binary", maxLength: 4 }), (at, cut, inserted) => {
      expect([null, USUAL]).toContainEqual(readLink(text.slice(0, at) + inserted + text.slice(at + cut), "secret"));
    }),
    SEEDED,
  );
});
