import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { evaluateMarker, formatMarker, parseMarker } from "../../src/python/marker.js";
import { parseRequirement } from "../../src/python/requirement.js";
import { admits, parseSpecifier } from "../../src/python/specifier.js";
import {
  compareVersionTexts,
  formatVersion,
  isPrerelease,
  parseVersion,
  versionKey,
} from "../../src/python/version.js";

// scripts/packaging-table.py writes the table.
const table: [kind: string, text: string, answer: any][] = readFileSync(
  new URL("fixtures/packaging.jsonl", import.meta.url),
  "utf8",
)
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const casesOf = (kind: string) =>
  table.filter((row) => row[0] === kind).map(([, text, answer]) => [text, answer] as const);
const versions = casesOf("version");

function answers(kind: string, answer: (text: string) => unknown) {
  const cases = casesOf(kind);
  expect(cases.length).toBeGreaterThan(100);
  return { ours: Object.fromEntries(cases.map(([text]) => [text, answer(text)])), theirs: Object.fromEntries(cases) };
}

test("versions are read as packaging reads them", () => {
  const ours = versions.map(([text]) => {
    const version = parseVersion(text);
    return [text, version && [formatVersion(version), isPrerelease(version)]];
  });
  expect(ours).toEqual(versions.map(([text, answer]) => [text, answer && [answer.normal, answer.prerelease]]));
});

test("every pair of versions is ordered as packaging orders it", () => {
  const valid = versions.filter(([, answer]) => answer);
  const wrong = valid.flatMap(([a, first]) =>
    valid.flatMap(([b, second]) => {
      const order = Math.sign(first.rank - second.rank);
      const agrees = compareVersionTexts(a, b) === order && (versionKey(a) === versionKey(b)) === (order === 0);
      return agrees ? [] : [`${a} and ${b}`];
    }),
  );
  expect(wrong).toEqual([]);
});

test("specifiers admit what packaging admits", () => {
  const { ours, theirs } = answers("specifier", (text) => {
    const specifier = parseSpecifier(text);
    return specifier && versions.map(([version]) => Number(admits(specifier, version))).join("");
  });
  expect(ours).toEqual(theirs);
});

test("markers hold where packaging says that they do", () => {
  const { environments } = casesOf("about")[0]![1];
  const { ours, theirs } = answers("marker", (text) => {
    const marker = parseMarker(text);
    const results = marker && environments.map((environment: any) => evaluateMarker(marker, environment));
    return results && results.map((result?: boolean) => (result === undefined ? "?" : Number(result))).join("");
  });
  expect(ours).toEqual(theirs);
});

test("requirements are read as packaging reads them", () => {
  const { ours, theirs } = answers("requirement", (text) => {
    const requirement = parseRequirement(text);
    if (requirement === null) return null;
    const { name, extras, specifier, url = null, marker } = requirement;
    const clauses = specifier.map(({ operator, version }) => operator + version).toSorted();
    return { name, extras, clauses, url, marker: marker ? formatMarker(marker) : null };
  });
  expect(ours).toEqual(theirs);
});
