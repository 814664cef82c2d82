import { posix } from "node:path";
import { normalizeName } from "../../python/name.js";
import type { Dependency, Directive, Format } from "../dependency.js";
import { isDevelopmentName } from "../development.js";
import { atLine } from "../documents/fields.js";
import { parseIni, type Setting } from "../documents/ini.js";
import { readEntry } from "../pip/requirement.js";
import { readToxIni } from "./tox.js";

const REQUIREMENT_KEYS = new Set(["install_requires", "setup_requires", "tests_require"]);

export const setupCfg: Format = {
  kind: "manifest",
  hasIncludes: true,
  matches: (path) => posix.basename(path) === "setup.cfg",
  parse(text) {
    const settings = parseIni(text);
    const valueOf = (section: string, key: string) => {
      const setting = settings.findLast((other) => other.section === section && other.key === key);
      return setting?.values.map((value) => value.text).join("") || undefined;
    };
    const ownName = normalizeName(valueOf("metadata", "name") ?? "");
    const lists = settings.filter(
      ({ section, key }) =>
        section === "options.extras_require" || (section === "options" && REQUIREMENT_KEYS.has(key)),
    );
    const isFileList = ({ values }: Setting) => values.find((value) => value.text !== "")?.text.startsWith("file:");
    const own = lists.filter((setting) => !isFileList(setting)).flatMap(dependenciesOf);
    const tox = readToxIni(settings.some(({ section }) => /^(?:tox:tox|testenv)/.test(section)) ? settings : []);
    return {
      dependencies: [...own, ...tox.dependencies].filter(({ name }) => name !== ownName),
      directives: [...lists.filter(isFileList).flatMap(includesOf), ...tox.directives],
      python: valueOf("options", "python_requires"),
    };
  },
};

function dependenciesOf({ key, values }: Setting): Dependency[] {
  return values.flatMap(({ number, text }) => {
    // On the key's own line, a semicolon separates requirements, unless quotes show that it starts a marker.
    const parts = values.length === 1 && !/["']/.test(text) ? text.split(";") : [text];
    // `%(key)s` refers to another setting, which is read where it is defined.
    const requirements = parts.filter((part) => part.trim() !== "" && !part.includes("%("));
    return requirements
      .flatMap((part) => atLine(number, () => readEntry(part)))
      .map((dependency) => ({ ...dependency, line: number, role: "direct", development: isDevelopmentName(key) }));
  });
}

function includesOf({ values }: Setting): Directive[] {
  return values.flatMap(({ number, text }) => {
    const targets = text
      .replace(/^file:/, "")
      .split(",")
      .map((target) => target.trim());
    return targets.filter(Boolean).map((target) => ({ kind: "include", target, line: number }));
  });
}
