import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import { isValidName, normalizeName } from "../../python/name.js";

/** A parsed TOML table, JSON object or YAML map. A missing field reads as empty; one of the wrong type is an error. */
export type Table = Readonly<Record<string, unknown>>;

export function badFile(why: string, line?: number): WheelwatchError {
  return new WheelwatchError("bad-file", why, { line });
}

/** Adds the entry's line number to any error that is thrown while reading it. */
export function atLine<Result>(line: number | undefined, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof WheelwatchError) || error.line !== undefined) throw error;
    throw new WheelwatchError(error.code, error.message, { line });
  }
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}

function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

function field<Value>(
  table: Table,
  key: string,
  is: (value: unknown) => value is Value,
  type: string,
): Value | undefined {
  const value = Object.hasOwn(table, key) ? table[key] : undefined;
  if (value === undefined || value === null) return undefined;
  if (!is(value)) throw badFile(`${quote(key)} is not ${type}`);
  return value;
}

export function tableAt(table: Table, ...path: readonly string[]): Table {
  return path.reduce((parent, key) => field(parent, key, isTable, "a table") ?? {}, table);
}

/** The values at a dotted path in which `*` stands for any key, each with the keys that lead to it. */
export function valuesAt(table: Table, pattern: string): { keys: string[]; value: unknown }[] {
  let found: { keys: string[]; value: unknown }[] = [{ keys: [], value: table }];
  for (const part of pattern.split(".")) {
    found = found.flatMap(({ keys, value }) =>
      Object.entries(isTable(value) ? value : {})
        .filter(([key]) => part === "*" || part === key)
        .map(([key, child]) => ({ keys: [...keys, key], value: child })),
    );
  }
  return found;
}

/** Serialises a value, so that it can be compared with its earlier version. */
export function fingerprint(value: unknown): string {
  return JSON.stringify(value, (_, each: unknown) => (typeof each === "bigint" ? String(each) : each));
}

export function textAt(table: Table, key: string): string | undefined {
  return field(table, key, isText, "text");
}

export function listAt(table: Table, key: string): readonly unknown[] {
  return field(table, key, isList, "a list") ?? [];
}

export function tablesAt(table: Table, key: string): readonly Table[] {
  return field(table, key, (value) => isList(value) && value.every(isTable), "a list of tables") ?? [];
}

export function textsAt(table: Table, key: string): readonly string[] {
  return field(table, key, (value) => isList(value) && value.every(isText), "a list of texts") ?? [];
}

export function requiredTextAt(table: Table, key: string): string {
  const text = textAt(table, key);
  if (!text) throw badFile(`an entry has no ${quote(key)}`);
  return text;
}

/** The first non-empty string among these fields. */
export function firstTextAt(table: Table, ...keys: readonly string[]): string | undefined {
  return keys.map((key) => textAt(table, key)).find(Boolean);
}

export function packageName(written: string): string {
  if (!isValidName(written)) throw badFile(`${quote(written)} is not a package's name`);
  return normalizeName(written);
}

export function extrasAt(table: Table, key: string): string[] {
  return textsAt(table, key).map(normalizeName);
}
