import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { parseFilename } from "../../src/python/filename.js";

test("a wheel's tags are sets", () => {
  expect(parseFilename("Zope.Interface-7.0+cpu-2b-py2.PY3-none-win32.win_amd64.whl")).toEqual({
    kind: "wheel",
    name: "zope-interface",
    version: "7.0+cpu",
    build: "2b",
    pythons: ["py2", "py3"],
    abis: ["none"],
    platforms: ["win32", "win_amd64"],
  });
});

test.each([
  ["demo-1.0_1-py3-none-any.whl", undefined, "demo", "1.0-1"],
  ["demo-1!2.0-py3-none-any.whl", undefined, "demo", "1!2.0"],
  ["python-dateutil-2.8.2.tar.gz", undefined, "python-dateutil", "2.8.2"],
  ["Demo_Lib-1.0-1.ZIP", undefined, "demo-lib", "1.0-1"],
  ["iso-3166-1.0.tgz", undefined, "iso-3166", "1.0"],
  ["pytz-2013b.tar.bz2", undefined, "pytz", "2013b"],
  ["demo-2-1.tar.gz", "demo", "demo", "2-1"],
  ["demo-2-1.tar.gz", "demo-2", "demo-2", "1"],
])("%s, of the project %s, is %s %s", (filename, project, name, version) => {
  expect(parseFilename(filename, project)).toMatchObject({ name, version });
});

test.each([
  "demo-1.0-py3-none.whl",
  "demo-1.0-x-py3-none-any.whl",
  "demo-1.0-1-2-py3-none-any.whl",
  "demo-1.0-py3.-none-any.whl",
  "demo-1.0-py3.7.egg",
  "demo-1.0-py3-none-any.whl.metadata",
  "../demo-1.0.tar.gz",
  "demo.tar.gz",
  `${"a".repeat(300)}-1.0.tar.gz`,
])("%s is neither a wheel nor an sdist", (filename) => expect(parseFilename(filename)).toBeNull());

test("any name is read or refused", () => {
  const pieces = fc.array(fc.constantFrom("a", "1", "-", ".", "_", "+", "py3", "/", ".whl", ".tar.gz"), {
    maxLength: 20,
  });
  const holds = (parts: string[]) => expect(parseFilename(parts.join(""))?.name ?? "a").toMatch(/^[a-z\d][^/_.]*$/);
  fc.assert(fc.property(pieces, holds), { seed: 1, numRuns: 500 });
});
