import { quote } from "../../model/text.js";
import type { Dependency } from "../dependency.js";
import { isDevelopmentName } from "../development.js";
import { atLine, badFile, fingerprint, isTable, type Table, valuesAt } from "../documents/fields.js";
import { type LineFinder, lineUnder } from "../documents/lines.js";
import { readEntry, readRequirement, variableEntry } from "../pip/requirement.js";

/** A place in a TOML file that holds a list of requirements. */
export interface RequirementList {
  /** Dotted keys, in which `*` stands for any key. */
  readonly path: string;
  /** The list only constrains the versions of packages that something else requires. */
  readonly constrains?: true;
  readonly isolated?: true;
  /** The list is for development, whatever its name. */
  readonly development?: true;
}

/** Hatch substitutes `{env:NAME}` and `{matrix:NAME}`. `{root:uri}` is not matched, since it only forms a path. */
const HATCH_FIELD = /\{(?:env|matrix)[:_]/;

export function withPathPrefix(prefix: string, lists: readonly RequirementList[]): RequirementList[] {
  return lists.map((list) => ({ ...list, path: `${prefix}.${list.path}` }));
}

export function readLists(document: Table, lists: readonly RequirementList[], lineOf: LineFinder): Dependency[] {
  return lists.flatMap(({ path, constrains, isolated, development }) =>
    valuesAt(document, path).flatMap(({ keys, value }) => {
      const [parents, key = ""] = [keys.slice(0, -1), keys.at(-1)];
      if (!Array.isArray(value)) throw badFile(`${quote(key)} is not a list`, lineUnder(lineOf, parents, key));
      const details = {
        role: constrains ? undefined : "direct",
        development: development ?? isDevelopmentName(keys.join(" ")),
        isolated,
      } as const;
      return value.flatMap(textsIn).flatMap((text) => {
        const line = lineUnder(lineOf, parents, text);
        return atLine(line, () => readItem(text)).map((dependency) => ({ ...dependency, ...details, line }));
      });
    }),
  );
}

/** An item may be a table: uv's `requirement`, the `dependencies` of a scoped override, or Hatch's `value`. */
function textsIn(item: unknown): string[] {
  if (typeof item === "string") return [item];
  // `{ include-group = … }` refers to another list, which is read where it is defined.
  if (isTable(item) && "include-group" in item) return [];
  const inner = isTable(item) ? (item.requirement ?? item.dependencies ?? item.value) : undefined;
  return inner === undefined ? [fingerprint([item])] : [inner].flat().flatMap(textsIn);
}

function readItem(text: string): Dependency[] {
  if (HATCH_FIELD.test(text)) return [variableEntry(text)];
  return readEntry(text, () => readRequirement(text.replace(/^-e\s/, ""), text.startsWith("-e")));
}
