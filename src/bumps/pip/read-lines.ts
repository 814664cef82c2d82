import type { LockedFile } from "../../model/bumps.js";
import { WheelwatchError } from "../../model/errors.js";
import { limit, limitError } from "../../model/limits.js";
import { withoutCredentials } from "../address.js";
import type { Dependency, DependencyFile, Directive, Fault } from "../dependency.js";
import { atLine, badFile } from "../documents/fields.js";
import type { Line } from "../documents/lines.js";
import { graphFrom, parentsIn, roleFrom } from "./annotations.js";
import { type Option, parseOptions } from "./options.js";
import { readRequirement } from "./requirement.js";
import { type Statement, statementsOf } from "./statements.js";

/** Enough to tell prose from a list with a mistake in it. */
const MOST_BAD_LINES = 1000;
/** A release of many wheels brings a thousand hashes, which together are far longer than any requirement. */
const LONGEST_STATEMENT = 10 * limit("requirementBytes");
const WORDS = /\p{L}[,.:]? +\p{L}|[^\p{ASCII}]{4}/u;

/** Reads lines in pip's syntax. It goes on past a bad line, since the index options still matter to other files. */
export function readPipLines(lines: Iterable<Line>): DependencyFile & { readonly directives: readonly Directive[] } {
  const found: { dependency: Dependency; statement: Statement }[] = [];
  const directives: Directive[] = [];
  const bad: { statement: Statement; why: string }[] = [];
  for (const statement of statementsOf(lines)) {
    try {
      const read = atLine(statement.line, () => readStatement(statement));
      if (read.dependency) found.push({ dependency: read.dependency, statement });
      for (const directive of read.directives) directives.push(directive);
    } catch (error) {
      if (!(error instanceof WheelwatchError) || error.code !== "bad-file") throw error;
      if (bad.push({ statement, why: error.message }) >= MOST_BAD_LINES) break;
    }
  }
  const names = new Set(found.map(({ dependency }) => dependency.name));
  const annotated = found.map((entry) => ({ ...entry, parents: parentsIn(entry.statement.comments) }));
  const graph = graphFrom(annotated.map(({ dependency: { name }, parents }) => ({ name, parents })));
  const dependencies = annotated.map(({ dependency, statement, parents }) => {
    const requires = graph ? (graph.get(dependency.name) ?? []) : undefined;
    return { ...dependency, line: statement.line, role: roleFrom(parents, names), requires };
  });
  return { dependencies, directives, fault: faultOf(bad, dependencies) };
}

function faultOf(
  bad: readonly { statement: Statement; why: string }[],
  dependencies: readonly Dependency[],
): Fault | undefined {
  const [first] = bad;
  if (first === undefined) return undefined;
  const sentences = bad.filter(({ statement }) => WORDS.test(statement.text) && !/[=<>~]=|:\/\//.test(statement.text));
  const isProse = sentences.length > dependencies.filter(statesVersion).length;
  return { kind: isProse ? "foreign" : "broken", why: first.why, line: first.statement.line };
}

/** Any word on a line of its own reads as a requirement. One with a version is surely meant as one. */
export function statesVersion(dependency: Dependency): boolean {
  return dependency.kind === "pin" || (dependency.kind === "range" && dependency.written !== "");
}

function readStatement({ text, line }: Statement): { dependency: Dependency | null; directives: Directive[] } {
  if (text.length > LONGEST_STATEMENT) throw limitError("requirementBytes", "a requirement");
  const start = text.search(/(?:^|\s)-/);
  const options = start === -1 ? [] : parseOptions(text.slice(start));
  if (start !== 0) {
    const dependency = readRequirement(start === -1 ? text : text.slice(0, start));
    const files = options.filter(({ name }) => name === "hash").map(({ value }) => hashedFile(value));
    return { dependency: dependency && "files" in dependency ? { ...dependency, files } : dependency, directives: [] };
  }
  const editable = options.find(({ name }) => name === "editable");
  if (editable) return { dependency: readEditable(editable.value, text), directives: [] };
  return { dependency: null, directives: options.flatMap((option) => directiveOf(option, line)) };
}

/** The words of `-e name @ url` belong together, though they are not quoted. */
function readEditable(value: string, text: string): Dependency | null {
  const named = /^-e\s+([\w.-]+(?:\[[^\]]*\])?\s+@\s*\S+)/.exec(text)?.[1];
  return readRequirement(named ?? value.replace(/;$/, ""), true);
}

function hashedFile(value: string): LockedFile {
  const [, algorithm, digest] = /^(\w+):(\w+)$/.exec(value.toLowerCase()) ?? [];
  if (algorithm === undefined || digest === undefined) throw badFile("a `--hash` is not of the form `sha256:…`");
  return { hashes: { [algorithm]: digest } };
}

function directiveOf({ name, value }: Option, line: number): Directive[] {
  const url = withoutCredentials(value);
  if (name === "requirement" || name === "constraint") return [{ kind: "include", target: url, line }];
  if (name === "index-url" || name === "pypi-url") return [{ kind: "index", url }];
  if (name === "extra-index-url") return [{ kind: "extra-index", url }];
  // pip pools the files that a page links to with those of the indexes.
  if (name === "find-links" && /^https?:/i.test(url)) return [{ kind: "extra-index", url }];
  return name === "no-index" ? [{ kind: "no-index" }] : [];
}
