import { expect, test } from "@jest/globals";
import { compatibilityFindings } from "../../../src/compare/metadata/compatibility.js";
import { targetPython } from "../../../src/compare/metadata/environments.js";

const site = ({ python = "", pins = {}, ...rest }: any = {}) => ({
  file: "requirements.txt",
  extras: [],
  neighbours: new Map(Object.entries(pins)),
  ...(python && { python: { specifier: python, file: "pyproject.toml" } }),
  ...rest,
});

function messages(old, next, ...sites) {
  const needs = { old: { python: null, requirements: [], ...old }, new: { python: null, requirements: [], ...next } };
  return compatibilityFindings(needs, sites, "3.13").map(({ message }) => message);
}

test.each([
  [">=3.8", ">=3.10", { python: ">=3.8" }, "3.8 and 3.9"],
  [">=3.8", ">=3.9.2", { python: ">=3.9" }, "3.9.0"],
  [">=3.8", ">=3.8,<3.15", { python: ">=3.9" }, "3.15"],
  [">=3.8", ">=3.10", { python: ">=3.10" }, null],
  [">=3.8", ">=3.8,<4", { python: ">=3.9" }, null],
  [">=3.9", ">=3.9.0", { python: ">=3.8" }, null],
  [">=3.8", ">=3.10", { python: ">=3.8", marker: 'python_version >= "3.10"' }, null],
  [">=3.8", ">=3.10", {}, null],
])("Requires-Python %s to %s, at %j, drops %s", (old, next, place, dropped) => {
  const expected = dropped ? [`Needs Python \`${next}\`; \`pyproject.toml\` allows ${dropped}.`] : [];
  expect(messages({ python: old }, { python: next }, site(place), site(place))).toEqual(expected);
});

const pins = { dep: [{ version: "1.0" }] };
const split = {
  dep: [
    { version: "1.0", marker: 'python_version < "3.10"' },
    { version: "2.0", marker: 'python_version >= "3.10"' },
  ],
};

test.each([
  ["dep", "dep>=2", { pins }, true],
  ["dep", "dep>=1", { pins }, false],
  ["dep>=2", "dep>=3", { pins }, false],
  ["dep", "dep>=2; extra == 'x'", { pins }, false],
  ["dep", "dep>=2; extra == 'x'", { pins, extras: ["x"] }, true],
  ["dep", "dep>=2; python_version < '3.9'", { pins }, false],
  ["dep", "dep>=2; python_version < '3.9'", { pins, python: ">=3.8" }, true],
  ["dep", "dep>=2; python_version >= '3.10'", { pins: split, python: ">=3.8" }, false],
  ["dep", "dep>=2", { pins: split, python: ">=3.8" }, true],
])("%s to %s, at %j, conflicts: %s", (old, next, place, conflicts) => {
  const expected = conflicts ? ["Requires `dep>=2`; `requirements.txt` pins `1.0`."] : [];
  expect(messages({ requirements: [old] }, { requirements: [next] }, site(place))).toEqual(expected);
});

test.each([
  [{}, "3.13"],
  [{ python: "==3.10.*" }, "3.10"],
  [{ python: ">=3.14" }, "3.14"],
  [{ python: ">=3.8", marker: "python_version < '3.10'" }, "3.9"],
])("wheels for %j are chosen for Python %s", (place, python) => expect(targetPython(site(place), "3.13")).toBe(python));
