// Builds write the version into the source, so these differ from the commit in most projects that have them:
//
//   __version__ = version = "8.3.4"     # a file of its own, which holds nothing but constants
//   __version__ = "3.1.43"              # or one line, where the commit has `__version__ = "git"`
import type { Expression, PythonParser, Statement } from "../python/syntax/tree.js";
import { versionKey } from "../python/version.js";
import { nameOf } from "./tree.js";

const VERSION_FILE = /vers?(ion)?s?(?![a-z])|^_*(about|build|release|revision|git|commit)(_?info)?_*\.py$/i;
const VERSION_NAME =
  /^_*((package|pkg|sdk|lib|full|short|git|build|release)_?)?(version(_?(info|tuple|str(ing)?))?|revision|commit(_?(id|hash|sha))?|sha|build|release|date)_*$/i;
const ASSIGNMENT = /^\s*((?:\w+\s*(?::\s*\w+\s*)?=\s*)+)(\S.*)$/;
/** Matches strings, numbers and tuples of them. A string may contain no quote or backslash, so it cannot hide code. */
const PLAIN_VALUE = /^(?:"[\w.+!:/ -]*"|'[\w.+!:/ -]*'|\d|None|[(),. ])+$/;
const LONGEST_STAMP = 300;
const TYPING_MODULES = new Set(["__future__", "typing", "typing_extensions"]);

export function isVersionFileName(path: string): boolean {
  return VERSION_FILE.test(nameOf(path));
}

/** Whether the module does nothing but assign constants and types to names. */
export function holdsOnlyConstants(text: string, parser: PythonParser): boolean {
  const block = parser.parse(text);
  return block.problem === null && block.statements.every(hasNoSideEffects);
}

/** Whether every line that a build put in, or took out, only sets the version. */
export function isVersionStamp(added: readonly string[], removed: readonly string[], version: string): boolean {
  const stamps = added.filter((line) => !isBlankOrShebang(line)).map((line) => stampedNames(line, version));
  const names = new Set(stamps.flat());
  const isReplaced = (line: string) => namesAssigned(line).some((name) => names.has(name));
  return stamps.every((each) => each.length > 0) && removed.every((line) => isBlankOrShebang(line) || isReplaced(line));
}

/** Matches a blank line, or a shebang, which wheels rewrite as `#!python`. */
function isBlankOrShebang(line: string): boolean {
  return /^(#![\w/ .-]*)?$/.test(line.trim());
}

function namesAssigned(line: string): string[] {
  const targets = line.length > LONGEST_STAMP ? "" : (ASSIGNMENT.exec(line)?.[1] ?? "");
  return targets.split("=").flatMap((target) => /\w+/.exec(target)?.[0] ?? []);
}

/**
 * The names that a line assigns, if it gives a plain value to version-like names, or the release's version to any name.
 */
function stampedNames(line: string, version: string): string[] {
  const names = namesAssigned(line);
  const value = names.length > 0 ? (ASSIGNMENT.exec(line)?.[2] ?? "").replace(/\s+#[^"'\\]*$/, "").trim() : "";
  if (!PLAIN_VALUE.test(value)) return [];
  const isVersion = /^["']/.test(value) && versionKey(value.slice(1, -1)) === versionKey(version);
  return isVersion || names.every((name) => VERSION_NAME.test(name)) ? names : [];
}

function hasNoSideEffects(statement: Statement): boolean {
  switch (statement.kind) {
    case "assign":
      return (
        statement.targets.every(isNameTarget) &&
        [statement.annotation, statement.value].every((each) => !each || isConstant(each))
      );
    case "from":
      return statement.level === 0 && TYPING_MODULES.has(statement.module);
    case "import":
      return statement.names.every(({ name }) => TYPING_MODULES.has(name));
    case "if":
      return (
        statement.branches.every(({ test, body }) => isConstant(test) && body.every(hasNoSideEffects)) &&
        statement.otherwise.every(hasNoSideEffects)
      );
    default:
      return false;
  }
}

function isNameTarget(target: Expression): boolean {
  return target.kind === "name" || (target.kind === "sequence" && target.items.every(isNameTarget));
}

/**
 * A constant calls nothing. A name is safe, since it can only be the module's own constant, a built-in or from
 * `typing`.
 */
function isConstant(expression: Expression): boolean {
  switch (expression.kind) {
    case "string":
    case "constant":
    case "name":
      return true;
    case "attribute":
      return expression.object.kind === "name" && !expression.name.startsWith("_");
    case "subscript":
      return isConstant(expression.object) && isConstant(expression.index);
    case "sequence":
      return expression.items.every(isConstant);
    case "template":
      return expression.parts.every(isConstant);
    case "operation":
      return expression.operands.every(isConstant);
    case "dict":
      return expression.entries.every(({ key, value }) => key !== null && isConstant(key) && isConstant(value));
    default:
      return false;
  }
}
