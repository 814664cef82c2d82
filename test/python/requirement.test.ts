import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { evaluateMarker, formatMarker, markerExtras, markerKey, parseMarker } from "../../src/python/marker.js";
import { formatRequirement, parseRequirement } from "../../src/python/requirement.js";
import { parseSpecifier, pinnedVersion, specifierKey } from "../../src/python/specifier.js";
import { compareVersionTexts } from "../../src/python/version.js";

test("texts that are no versions sort first", () => {
  expect(["2", "b", "1.10", "a", "1.9"].toSorted(compareVersionTexts)).toEqual(["a", "b", "1.9", "1.10", "2"]);
});

describe("specifiers", () => {
  test.each([
    [">=1.0, <2", "<2.0.0,>=v1", true],
    ["==1.0RC1", "==1.0c1", true],
    ["~=1.0", "~=1.0.0", false],
    ["==1.*", "==1.0.*", false],
    ["==1", "===1", false],
  ])("%s and %s have the same key: %s", (a, b, same) => {
    expect(specifierKey(parseSpecifier(a)!) === specifierKey(parseSpecifier(b)!)).toBe(same);
  });

  test.each([
    ["==1.0", "1.0"],
    ["===odd", "odd"],
    [">=1,==1.5", "1.5"],
    ["==1.*", null],
    ["==1,==2", null],
    ["", null],
  ])("%j pins %j", (text, version) => {
    expect(pinnedVersion(parseSpecifier(text)!)).toBe(version);
  });
});

describe("markers", () => {
  test.each([
    ["os_name=='nt' and extra=='A_b'", '(extra == "a-b") and os.name == "nt"', true],
    ["'3.8' <= python_version", "python_version >= '3.8.0'", true],
    ["os_name=='a' or (os_name=='b' or os_name=='c')", "os_name=='c' or os_name=='b' or os_name=='a'", true],
    ["os_name=='a' and os_name=='b' or extra=='c'", "os_name=='a' and (os_name=='b' or extra=='c')", false],
    ["python_version < '3.10'", "python_version < '3.1'", false],
  ])("%s and %s have the same key: %s", (a, b, same) => {
    expect(markerKey(parseMarker(a)!) === markerKey(parseMarker(b)!)).toBe(same);
  });

  test.each([
    ["os_name == 'nt'", undefined],
    ["os_name == 'nt' and python_version < '3'", false],
    ["os_name == 'nt' or python_version >= '3'", true],
    ["os_name == 'nt' and python_version >= '3'", undefined],
  ])("%s is %s when only Python is known", (text, result) => {
    expect(evaluateMarker(parseMarker(text)!, { python_version: "3.12" })).toBe(result);
  });

  test("name the extras that they ask for", () => {
    expect(markerExtras(parseMarker("(extra == 'A_b' or 'c' == extra) and extra != 'd'")!)).toEqual(["a-b", "c"]);
  });

  test("may be long, but not deep", () => {
    const long = parseMarker(Array(5000).fill("os_name=='a'").join(" or "))!;
    expect(formatMarker(long).split(" or ")).toHaveLength(5000);
    expect(parseMarker(`${"(".repeat(40_000)}os_name=='a'${")".repeat(40_000)}`)).toBeNull();
  });
});

test("a requirement is refused, or reads back from its own formatting", () => {
  const some = (...pieces: string[]) =>
    fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((list) => list.join(""));
  const text = fc.tuple(
    fc.constantFrom("a", "A.b[x,Y]", "a[", ""),
    some(">=1", "==1.*", ",", " ", "(", ")", "~=1.0a1", "===x", " @ u;v "),
    some(";os_name=='a'", " or extra=='B'", " and ('\"' in os.name)", ")", "'"),
  );
  const roundTrips = fc.property(text, (parts) => {
    const requirement = parseRequirement(parts.join(""));
    expect(requirement && parseRequirement(formatRequirement(requirement))).toEqual(requirement);
  });
  fc.assert(roundTrips, { seed: 508, numRuns: 2000 });
});
