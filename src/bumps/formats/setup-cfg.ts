import { posix } from "node:path";
import { normalizeName } from "../../python/name.js";
import type { Dependency, Directive, Format } from "../dependency.js";
import { isDevelopmentName } from "../development.js";
import { atLine, badFile } from "../documents/fields.js";
import { type Line, linesOf } from "../documents/lines.js";
import { readEntry } from "../pip/requirement.js";

interface Setting {
  readonly section: string;
  readonly key: string;
  readonly indent: number;
  /** What follows the `=`, then each further line. */
  readonly values: Line[];
}

const REQUIREMENT_KEYS = new Set(["install_requires", "setup_requires", "tests_require"]);

export const setupCfg: Format = {
  kind: "manifest",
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
    return {
      dependencies: lists
        .filter((setting) => !isFileList(setting))
        .flatMap(dependenciesOf)
        .filter(({ name }) => name !== ownName),
      directives: lists.filter(isFileList).flatMap(includesOf),
      python: valueOf("options", "python_requires"),
    };
  },
};

/** As Python's configparser reads it: a value goes on while lines are indented further than its key. */
function parseIni(text: string): Setting[] {
  const settings: Setting[] = [];
  let section: string | null = null;
  let open: Setting | null = null;
  for (const { number, text: raw } of linesOf(text)) {
    if (/^\s*(?:[#;]|$)/.test(raw)) continue;
    const indent = raw.search(/\S/);
    const [uncommented = ""] = raw.split(/\s#/, 1);
    const line = uncommented.trim();
    const separator = line.search(/[=:]/);
    if (open !== null && indent > open.indent) {
      open.values.push({ number, text: line });
    } else if (line.startsWith("[") && line.includes("]")) {
      [section, open] = [line.slice(1, line.lastIndexOf("]")), null];
    } else if (section !== null && separator > 0) {
      const key = line.slice(0, separator).trim().toLowerCase().replaceAll("-", "_");
      open = { section, key, indent, values: [{ number, text: line.slice(separator + 1).trim() }] };
      settings.push(open);
    } else {
      throw badFile(
        section === null ? "text comes before the first `[section]`" : "a line is neither a section nor a setting",
        number,
      );
    }
  }
  return settings;
}

function dependenciesOf({ key, values }: Setting): Dependency[] {
  return values.flatMap(({ number, text }) => {
    // On the key's own line, a semicolon parts requirements, unless a marker plainly follows it.
    const parts = values.length === 1 && !/["']/.test(text) ? text.split(";") : [text];
    // `%(key)s` repeats another setting, which is read in its own place.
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
