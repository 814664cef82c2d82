import { limit } from "../model/limits.js";
import { byText } from "../model/text.js";
import { normalizeName } from "./name.js";
import { admits, type Operator, OPERATORS, parseClause, specifierKey } from "./specifier.js";

const VERSION_VARIABLES = [
  "python_version",
  "python_full_version",
  "implementation_version",
  "platform_release",
] as const;
const NAME_VARIABLES = ["extra", "extras", "dependency_groups"] as const;
const VARIABLES = [
  ...VERSION_VARIABLES,
  ...NAME_VARIABLES,
  "os_name",
  "sys_platform",
  "platform_system",
  "platform_version",
  "platform_machine",
  "platform_python_implementation",
  "implementation_name",
] as const;

type MarkerVariable = (typeof VARIABLES)[number];
export type MarkerEnvironment = Partial<Record<MarkerVariable, string>>;

/** The spellings of PEP 345 and of old setuptools. */
const OLD_SPELLINGS = new Map([
  ["os.name", "os_name"],
  ["sys.platform", "sys_platform"],
  ["platform.version", "platform_version"],
  ["platform.machine", "platform_machine"],
  ["platform.python_implementation", "platform_python_implementation"],
  ["python_implementation", "platform_python_implementation"],
]);

type Operand = { readonly variable: MarkerVariable } | { readonly text: string };

interface Comparison {
  readonly kind: "comparison";
  readonly left: Operand;
  readonly operator: Operator | "in" | "not in";
  readonly right: Operand;
}

/** A PEP 508 environment marker. */
export type Marker = Comparison | { readonly kind: "and" | "or"; readonly terms: readonly Marker[] };

const TOKEN = /"[^"\n\r]*"|'[^'\n\r]*'|[\w.]+|===|[=!~<>]=|[^ \t]/g;

export function parseMarker(text: string): Marker | null {
  if (text.length > limit("requirementBytes")) return null;
  const stack = text.match(TOKEN)?.toReversed() ?? [];
  const marker = readTerms(stack, "or", 0);
  return stack.length === 0 ? marker : null;
}

function take(stack: string[], token: string): boolean {
  return stack.at(-1) === token && stack.pop() !== undefined;
}

function readTerms(stack: string[], kind: "and" | "or", depth: number): Marker | null {
  const terms: Marker[] = [];
  do {
    const term = kind === "or" ? readTerms(stack, "and", depth) : readAtom(stack, depth);
    if (term === null) return null;
    for (const part of term.kind === kind ? term.terms : [term]) terms.push(part);
  } while (take(stack, kind));
  return terms.length > 1 ? { kind, terms } : (terms[0] ?? null);
}

function readAtom(stack: string[], depth: number): Marker | null {
  if (take(stack, "(")) {
    const inner = depth < limit("nestingDepth") ? readTerms(stack, "or", depth + 1) : null;
    return take(stack, ")") ? inner : null;
  }
  const [left, operator, right] = [readOperand(stack), readOperator(stack), readOperand(stack)];
  if (left === null || operator === null || right === null) return null;
  return { kind: "comparison", left: normalizeOperand(right, left), operator, right: normalizeOperand(left, right) };
}

function readOperand(stack: string[]): Operand | null {
  const token = stack.pop() ?? "";
  if (token.length > 1 && /^["']/.test(token)) return { text: token.slice(1, -1) };
  const spelling = OLD_SPELLINGS.get(token) ?? token;
  const variable = VARIABLES.find((candidate) => candidate === spelling);
  return variable === undefined ? null : { variable };
}

function readOperator(stack: string[]): Comparison["operator"] | null {
  if (take(stack, "not")) return take(stack, "in") ? "not in" : null;
  return take(stack, "in") ? "in" : (OPERATORS.find((operator) => take(stack, operator)) ?? null);
}

/** The name of an extra or a group is compared in its normal form. */
function normalizeOperand(other: Operand, operand: Operand): Operand {
  return "text" in operand && isAmong(other, NAME_VARIABLES) ? { text: normalizeName(operand.text) } : operand;
}

function isAmong(operand: Operand, variables: readonly MarkerVariable[]): boolean {
  return "variable" in operand && variables.includes(operand.variable);
}

export function formatMarker(marker: Marker): string {
  if (marker.kind === "comparison") {
    return `${formatOperand(marker.left)} ${marker.operator} ${formatOperand(marker.right)}`;
  }
  const terms = marker.terms.map((term) =>
    term.kind === "comparison" ? formatMarker(term) : `(${formatMarker(term)})`,
  );
  return terms.join(` ${marker.kind} `);
}

function formatOperand(operand: Operand): string {
  if ("variable" in operand) return operand.variable;
  return operand.text.includes('"') ? `'${operand.text}'` : `"${operand.text}"`;
}

const MIRRORED = new Map<Comparison["operator"], Operator>([
  ["==", "=="],
  ["!=", "!="],
  ["<", ">"],
  [">", "<"],
  ["<=", ">="],
  [">=", "<="],
]);

/** Equal for markers that differ only in spelling, order or needless brackets. */
export function markerKey(marker: Marker): string {
  if (marker.kind !== "comparison") {
    const keys = [...new Set(marker.terms.map(markerKey))].toSorted(byText);
    return keys.length > 1 ? `(${keys.join(` ${marker.kind} `)})` : keys.join("");
  }
  const { left, operator, right } = marker;
  const mirrored = MIRRORED.get(operator);
  if (mirrored && "text" in left && "variable" in right) {
    return markerKey({ ...marker, left: right, operator: mirrored, right: left });
  }
  const clause = "text" in right && isAmong(left, VERSION_VARIABLES) ? parseClause(operator + right.text) : null;
  return clause === null ? formatMarker(marker) : `${formatOperand(left)} ${specifierKey([clause])}`;
}

/** The extras that the marker asks for with `extra == "…"`. */
export function markerExtras(marker: Marker): string[] {
  if (marker.kind !== "comparison") return [...new Set(marker.terms.flatMap(markerExtras))];
  const operands = [marker.left, marker.right];
  if (marker.operator !== "==" || !operands.some((operand) => isAmong(operand, ["extra"]))) return [];
  return operands.flatMap((operand) => ("text" in operand ? [operand.text] : []));
}

/** Undefined when the result depends on a variable that the environment lacks, or on a meaningless comparison. */
export function evaluateMarker(marker: Marker, environment: MarkerEnvironment): boolean | undefined {
  if (marker.kind === "comparison") return evaluateComparison(marker, environment);
  const decisive = marker.kind === "or";
  const results = marker.terms.map((term) => evaluateMarker(term, environment));
  if (results.includes(decisive)) return decisive;
  return results.includes(undefined) ? undefined : !decisive;
}

function evaluateComparison(comparison: Comparison, environment: MarkerEnvironment): boolean | undefined {
  const { operator } = comparison;
  const operands = [comparison.left, comparison.right];
  const [left, right] = operands.map((operand) => valueOf(operand, environment));
  if (left === undefined || right === undefined) return undefined;
  const clause = operands.some((operand) => isAmong(operand, VERSION_VARIABLES)) ? parseClause(operator + right) : null;
  if (clause !== null) return admits([clause], left);
  if (operator === "in" || operator === "not in") return right.includes(left) === (operator === "in");
  if (operator === "~=" || operator === "===") return undefined;
  // Strings that are not versions have no order, so `<` is never true, and `<=` is true only for equal strings.
  return operator === "!=" ? left !== right : operator.endsWith("=") && left === right;
}

function valueOf(operand: Operand, environment: MarkerEnvironment): string | undefined {
  if ("text" in operand) return operand.text;
  const value = environment[operand.variable];
  return value !== undefined && isAmong(operand, NAME_VARIABLES) ? normalizeName(value) : value;
}
