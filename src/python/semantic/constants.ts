// Constant folding: the operators and methods that version checks and tables of names use.
//
//     tuple(int(part) for part in "8.2.0".split(".")[:2]) >= (8, 2)
import { compareVersions, parseVersion } from "../version.js";
import { type Constant, literal, UNKNOWN, type Value, type Values } from "./values.js";

const MAX_COMBINATIONS = 32;
const LONGEST_CONSTANT = 2_000;

export const isTuple = (value: Constant): value is readonly Constant[] => Array.isArray(value);

export function versionOf(value: Constant): string | null {
  return typeof value === "object" && value !== null && "version" in value ? value.version : null;
}

/** A literal, or a short list or tuple of them. */
function constantOf(value: Value, depth = 0): { value: Constant; isRare: boolean } | null {
  if (value.kind === "literal") return value;
  if (value.kind !== "collection" || value.type === "dict" || depth > 2) return null;
  const { entries, isExact } = value.contents();
  if (!isExact || entries.length > MAX_COMBINATIONS) return null;
  const items: Constant[] = [];
  for (const entry of entries) {
    const [only, ...others] = entry.value();
    const item = only && others.length === 0 ? constantOf(only, depth + 1) : null;
    if (!item) return null;
    items.push(item.value);
  }
  return { value: items, isRare: false };
}

/** Applies `compute` to each combination of the operands' constants. `compute` returns undefined for "unknown". */
export function fold(operands: readonly Values[], compute: (...constants: Constant[]) => Constant | undefined): Values {
  let combinations = [{ constants: [] as Constant[], isRare: false }];
  let isPartial = false;
  for (const operand of operands) {
    const options = operand.flatMap((value) => constantOf(value) ?? []);
    isPartial ||= options.length < operand.length;
    combinations = combinations.flatMap(({ constants, isRare }) => {
      return options.map((option) => ({ constants: [...constants, option.value], isRare: isRare || option.isRare }));
    });
    if (combinations.length === 0 || combinations.length > MAX_COMBINATIONS) return UNKNOWN;
  }
  const results = combinations.flatMap(({ constants, isRare }) => {
    const result = compute(...constants);
    const isTooLong = (typeof result === "string" || Array.isArray(result)) && result.length > LONGEST_CONSTANT;
    return result === undefined || isTooLong ? UNKNOWN : literal(result, isRare);
  });
  return isPartial ? [...results, ...UNKNOWN] : results;
}

export function isTruthy(value: Constant): boolean {
  return isTuple(value) ? value.length > 0 : Boolean(value);
}

/** Negative, zero or positive; undefined for two things that Python would not order. */
function order(left: Constant, right: Constant): number | undefined {
  if (isTuple(left) && isTuple(right)) {
    for (const [index, item] of left.slice(0, right.length).entries()) {
      const difference = order(item, right[index] ?? null);
      if (difference !== 0) return difference;
    }
    return left.length - right.length;
  }
  if (versionOf(left) !== null || versionOf(right) !== null) {
    const [a, b] = [left, right].map((one) => parseVersion(versionOf(one) ?? (typeof one === "string" ? one : "")));
    return a && b ? compareVersions(a, b) : undefined;
  }
  if (typeof left === "string" && typeof right === "string") return Number(left > right) - Number(left < right);
  if (typeof left === "number" && typeof right === "number") return left - right;
  return left === right ? 0 : undefined;
}

export function binary(operator: string, left: Constant, right: Constant): Constant | undefined {
  const difference = order(left, right);
  switch (operator) {
    case "==":
    case "is":
      return difference === 0;
    case "<":
    case "<=":
    case ">":
    case ">=":
      return difference === undefined
        ? undefined
        : operator.includes(difference === 0 ? "=" : difference < 0 ? "<" : ">");
    case "in":
      if (isTuple(right)) return right.some((item) => order(left, item) === 0);
      return typeof left === "string" && typeof right === "string" ? right.includes(left) : undefined;
    case "+":
      if (isTuple(left) && isTuple(right)) return [...left, ...right];
      // Numbers are not added: a sum is usually a counter, whose initial value says nothing about later ones.
      return typeof left === "string" && typeof right === "string" ? left + right : undefined;
    case "%":
      return typeof left === "string" ? fill(left, /%[sdr]/g, isTuple(right) ? right : [right]) : undefined;
    default:
      return undefined;
  }
}

export function asText(value: Constant): string | undefined {
  if (typeof value === "string" || typeof value === "number") return String(value);
  return versionOf(value) ?? undefined;
}

/** Matches `{}`, `{0}` and `{!r}`. A string with a named field or a format spec evaluates to unknown. */
const PLAIN_FIELD = /\{\d?(?:![rs])?\}/g;

function fill(format: string, field: RegExp, values: readonly Constant[]): string | undefined {
  const texts = values.map(asText);
  if (texts.includes(undefined) || format.match(field)?.length !== texts.length) return undefined;
  let next = 0;
  return format.replaceAll(field, (written) => {
    const index = Number(/\d/.exec(written)?.[0] ?? next++);
    const isQuoted = written.includes("r") && typeof values[index] === "string";
    return isQuoted ? `'${texts[index]}'` : (texts[index] ?? "");
  });
}

/** Evaluates `of[index]`. An array as the index is a slice: start, stop and step. */
export function item(of: Constant, index: Constant): Constant | undefined {
  if (typeof of !== "string" && !isTuple(of)) return undefined;
  if (typeof index === "number") return of.at(index);
  if (typeof of === "string" && JSON.stringify(index) === "[null,null,-1]") return Array.from(of).reverse().join("");
  if (!isTuple(index) || index[2] !== null) return undefined;
  const [start, end] = index.map((bound) => (typeof bound === "number" ? bound : undefined));
  return of.slice(start, end);
}

const VERSION_PARTS = ["major", "minor", "micro"];

/** An attribute of a parsed version, or of `sys.version_info`. */
export function field(of: Constant, name: string): Constant | undefined {
  const release = isTuple(of) ? of : parseVersion(versionOf(of) ?? "")?.release.map(Number);
  if (!release) return undefined;
  if (VERSION_PARTS.includes(name)) return release[VERSION_PARTS.indexOf(name)] ?? 0;
  if (isTuple(of)) return undefined;
  return name === "release" || name === "version"
    ? release
    : name === "base_version"
      ? release.map(Number).join(".")
      : undefined;
}

export function stringMethod(text: string, name: string, list: readonly Constant[]): Constant | undefined {
  const [first = null, second = null] = list;
  const affixes = (isTuple(first) ? first : [first]).filter((one) => typeof one === "string");
  if (name === "startswith") return affixes.some((affix) => text.startsWith(affix));
  if (name === "endswith") return affixes.some((affix) => text.endsWith(affix));
  if (name === "lower") return text.toLowerCase();
  if (name === "upper") return text.toUpperCase();
  if (name === "isdigit") return /^\d+$/.test(text);
  if (name === "format")
    return /[{}]/.test(text.replaceAll(PLAIN_FIELD, "")) ? undefined : fill(text, PLAIN_FIELD, list);
  if (name === "strip" && list.length === 0) return text.trim();
  if (name === "split" && list.length === 0) return text.split(/\s+/).filter(Boolean);
  if (name === "join") return isTuple(first) && affixes.length === first.length ? affixes.join(text) : undefined;
  if (typeof first !== "string" || first === "") return undefined;
  if (name === "replace") return typeof second === "string" ? text.split(first).join(second) : undefined;
  const parts = text.split(first);
  const cuts = typeof second === "number" && second >= 0 ? second : name.endsWith("partition") ? 1 : Infinity;
  const at = name.startsWith("r") ? parts.length - cuts : cuts;
  const [head, tail] = [parts.slice(0, at), parts.slice(at)];
  if (name === "split") return cuts >= parts.length ? parts : [...head, tail.join(first)];
  if (name === "rsplit") return cuts >= parts.length ? parts : [head.join(first), ...tail];
  return name.endsWith("partition") ? [head.join(first), parts.length > 1 ? first : "", tail.join(first)] : undefined;
}
