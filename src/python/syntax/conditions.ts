import type { Expression } from "./tree.js";
import { dottedName } from "./walk.js";

/**
 * When a condition holds, on the Pythons in use today. `usually` and `rarely` go by the newest Python on Linux;
 * `typing` holds for a type checker alone, and `script` when the module is `__main__`; each has its opposite.
 */
export type Likelihood =
  "always" | "usually" | "unknown" | "rarely" | "never" | "typing" | "running" | "script" | "imported";

const OLDEST = [3, 8];
const NEWEST = [3, 14];
const OPPOSITE: Record<Likelihood, Likelihood> = {
  always: "never",
  usually: "rarely",
  unknown: "unknown",
  rarely: "usually",
  never: "always",
  typing: "running",
  running: "typing",
  script: "imported",
  imported: "script",
};
/** A conjunction is as likely as its least likely part. */
const LEAST_LIKELY_FIRST: readonly Likelihood[] = [
  "never",
  "script",
  "typing",
  "rarely",
  "unknown",
  "usually",
  "running",
  "imported",
];
const FLAGS = new Map<string, Likelihood>([
  ["TYPE_CHECKING", "typing"],
  ["MYPY", "typing"],
  ["PY2", "never"],
  ["PY3", "always"],
]);
const PLATFORM = new Map([
  ["sys.platform", "linux"],
  ["os.name", "posix"],
]);

export function opposite(likelihood: Likelihood): Likelihood {
  return OPPOSITE[likelihood];
}

export function both(a: Likelihood, b: Likelihood): Likelihood {
  return LEAST_LIKELY_FIRST.find((one) => one === a || one === b) ?? "always";
}

export function likelihoodOf(test: Expression): Likelihood {
  if (test.kind === "name" || test.kind === "attribute") return FLAGS.get(test.name.replace(/^_/, "")) ?? "unknown";
  if (test.kind === "constant") return test.text === "True" ? "always" : test.text === "False" ? "typing" : "unknown";
  if (test.kind !== "operation") return "unknown";
  const { operator, operands } = test;
  if (operator === "and") return operands.map(likelihoodOf).reduce(both);
  if (operator === "or") return opposite(operands.map(likelihoodOf).map(opposite).reduce(both));
  const [left, right] = operands;
  if (left && operator === "not") return opposite(likelihoodOf(left));
  if (!left || !right) return "unknown";
  return right.kind === "string" ? compareText(left, operator, right.value) : compareVersion(left, operator, right);
}

function compareText(left: Expression, operator: string, text: string): Likelihood {
  const name = dottedName(left) ?? "";
  const usual = PLATFORM.get(name);
  let equal: Likelihood = usual === undefined ? "unknown" : usual === text ? "usually" : "rarely";
  if (name === "__name__" && text === "__main__") equal = "script";
  return operator === "==" ? equal : operator === "!=" ? opposite(equal) : "unknown";
}

function compareVersion(left: Expression, operator: string, right: Expression): Likelihood {
  const isWhole = (one: Expression) => dottedName(one)?.endsWith("version_info") && dottedName(one)?.includes("sys.");
  const isMajor = right.kind === "constant" && (left.kind === "subscript" || dottedName(left)?.endsWith(".major"));
  const subject = left.kind === "subscript" || (isMajor && left.kind === "attribute") ? left.object : left;
  if (!isWhole(subject) || (left.kind === "subscript" && left.index.kind === "constant" && left.index.text !== "0")) {
    return "unknown";
  }
  const items = right.kind === "sequence" ? right.items : [right];
  const wanted = items.slice(0, 2).map((item) => (item.kind === "constant" ? Number(item.text) : Number.NaN));
  const [oldest, newest] = [OLDEST, NEWEST].map((version) => {
    const order = wanted.map((part, index) => (version[index] ?? 0) - part).find((gap) => gap !== 0) ?? 0;
    return holds(operator, order);
  });
  if (newest === undefined) return "unknown";
  if (operator === "==" && !isMajor) return "rarely";
  if (oldest === newest && (operator !== "!=" || isMajor)) return newest ? "always" : "never";
  return newest ? "usually" : "rarely";
}

function holds(operator: string, order: number): boolean | undefined {
  if (Number.isNaN(order) || !/^(?:[<>]=?|[=!]=)$/.test(operator)) return undefined;
  if (operator === "!=") return order !== 0;
  return operator.includes(order === 0 ? "=" : order < 0 ? "<" : ">");
}
