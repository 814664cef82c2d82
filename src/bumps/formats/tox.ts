import { posix } from "node:path";
import { limit, limitError } from "../../model/limits.js";
import type { DependencyFile, Format } from "../dependency.js";
import { fingerprint, isTable, type Table, valuesAt } from "../documents/fields.js";
import { parseIni, type Setting } from "../documents/ini.js";
import { type Line, lineAt, type LineFinder, lineFinder, lineUnder } from "../documents/lines.js";
import { parseToml } from "../documents/toml.js";
import { isolatedEntries } from "../pip/index-options.js";
import { readPipList } from "../pip/read-lines.js";
import { variableEntry } from "../pip/requirement.js";

type ToxLists = Required<Pick<DependencyFile, "dependencies" | "directives">>;

/** `py3{9,10}-!lint, docs: ` before a line names the environments that it is for. */
const FACTORS = /^(?!-)(?:[\w!,. -]|\{[\w!,. -]*\})+:(?:\s+|$|(?=[a-z-]))/i;
const ROOT = /\{(?:toxinidir|tox_root)\}/g;
const REFERENCE = /\{\[([^\]{}]+)\]([\w-]+)\}/g;
const TOML_LISTS = ["requires", "env_run_base.deps", "env_pkg_base.deps", "env.*.deps", "env_base.*.deps"];

export const toxIni: Format = {
  kind: "manifest",
  hasIncludes: true,
  matches: (path) => posix.basename(path) === "tox.ini",
  parse: (text) => (/deps|requires/.test(text) ? readToxIni(parseIni(text)) : { dependencies: [] }),
};

export const toxToml: Format = {
  kind: "manifest",
  hasIncludes: true,
  matches: (path) => posix.basename(path) === "tox.toml",
  parse: async (text) => readToxToml(await parseToml(text), "", text, lineFinder(text)),
};

export function readToxIni(settings: readonly Setting[]): ToxLists {
  const byName = new Map(settings.map((setting) => [`${setting.section} ${setting.key}`, setting]));
  const settingAt = (section = "", key = "") => byName.get(`${section} ${key.toLowerCase().replaceAll("-", "_")}`);
  const lists = new Set(
    settings.filter(({ section, key }) => key === "deps" || (key === "requires" && /^tox(?::tox)?$/.test(section))),
  );

  /** A line that is only a reference stands for a whole list, which is read where it is defined. */
  function expand({ number, text: written }: Line): Line[] {
    const text = written.replace(FACTORS, "");
    const [whole] = text.matchAll(REFERENCE);
    const list = whole?.[0] === text ? settingAt(whole[1], whole[2]) : undefined;
    if (list) {
      lists.add(list);
      return [];
    }
    let length = text.length;
    const filled = text.replaceAll(REFERENCE, (reference, section: string, key: string) => {
      const value = settingAt(section, key)?.values.find((line) => line.text !== "")?.text ?? reference;
      if ((length += value.length) > limit("requirementBytes")) throw limitError("requirementBytes", "a requirement");
      return value;
    });
    return [{ number, text: filled }];
  }

  // `expand` adds referenced lists to the set, and the iteration visits those too.
  return readEnvironments(Array.from(lists.values(), ({ values }) => values.flatMap(expand)));
}

/** `prefix` is the path to tox's tables, which is "tool.tox." in pyproject.toml. */
export function readToxToml(document: Table, prefix: string, text: string, lineOf: LineFinder): ToxLists {
  const legacy = valuesAt(document, `${prefix}legacy_tox_ini`)[0]?.value;
  if (typeof legacy === "string") {
    const start = text.indexOf(legacy.slice(0, 200));
    return readToxIni(parseIni("\n".repeat(start === -1 ? 0 : lineAt(text, start) - 1) + legacy));
  }
  const lists = TOML_LISTS.flatMap((path) => valuesAt(document, prefix + path)).map(({ keys, value }) => {
    const parents = keys.slice(0, -1);
    const start = lineUnder(lineOf, parents, keys.at(-1) ?? "") ?? 1;
    return [value]
      .flat()
      .filter((item) => !isTable(item) || item.replace !== "ref")
      .flatMap((item) => (typeof item === "string" ? item.split("\n") : fingerprint(item)))
      .filter((item) => item.replace(REFERENCE, "") !== "")
      .map((item) => ({ text: item, number: lineUnder(lineOf, parents, item) ?? start }));
  });
  return readEnvironments(lists);
}

/** tox runs pip once for each list, so an index option applies only to the list that contains it. */
function readEnvironments(lists: readonly (readonly Line[])[]): ToxLists {
  const files = lists.map((list) => {
    const lines = list.map(({ number, text }) => ({ number, text: text.replaceAll(ROOT, ".").replaceAll("{/}", "/") }));
    // A variable in an option or an address hides no version, unless it chooses the file to include.
    const isComputed = ({ text }: Line) => text.includes("{") && !/^(?:-[ief]|--(?!req|con))/.test(text);
    const file = readPipList(lines.filter((line) => !isComputed(line)));
    const computed = lines.filter(isComputed).map(({ number, text }) => ({ ...variableEntry(text), line: number }));
    return { ...file, dependencies: [...file.dependencies, ...computed] };
  });
  return {
    dependencies: files.flatMap(isolatedEntries),
    directives: files.flatMap(({ directives = [] }) => directives.filter(({ kind }) => kind === "include")),
  };
}
