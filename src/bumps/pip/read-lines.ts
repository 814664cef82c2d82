import type { LockedFile } from "../../model/bumps.js";
import { limit, limitError } from "../../model/limits.js";
import { withoutCredentials } from "../address.js";
import type { Dependency, DependencyFile, Directive, Fault, Unread } from "../dependency.js";
import { atLine, badFile } from "../documents/fields.js";
import type { Line } from "../documents/lines.js";
import { graphFrom, parentsIn, roleFrom } from "./annotations.js";
import { type Option, parseOptions } from "./options.js";
import { readEntry, readRequirement } from "./requirement.js";
import { type Statement, statementsOf } from "./statements.js";

/** A file with more malformed lines than this is taken to be something other than a requirements file. */
const MAX_MALFORMED = 1000;
/** A release with many wheels can have a thousand hashes, which together are far longer than any requirement. */
const LONGEST_STATEMENT = 10 * limit("requirementBytes");
const WORDS = /\p{L}[,.:]? +\p{L}|[^\p{ASCII}]{4}/u;
/** Matches template syntax, and the messages of pip and uv that end up in a file when their output is redirected. */
const NOT_PROSE =
  /^\{[%{#]|^(?:Using|Resolved|Audited|Installed|Prepared|Looking in) |^\[?(?:warning|error|notice|deprecation)[:\]]/i;

/** Reads lines in pip's syntax. A line that pip would refuse is an `unread` entry. */
export function readPipLines(lines: Iterable<Line>): DependencyFile & { readonly directives: readonly Directive[] } {
  const found: { dependency: Dependency; statement: Statement }[] = [];
  const directives: Directive[] = [];
  const malformed: Unread[] = [];
  for (const statement of statementsOf(lines)) {
    const [dependency] = readEntry(statement.text, () => {
      const read = atLine(statement.line, () => readStatement(statement));
      for (const directive of read.directives) directives.push(directive);
      return read.dependency;
    });
    if (dependency === undefined) continue;
    if (!isMalformed(dependency)) found.push({ dependency, statement });
    else if (malformed.push({ ...dependency, line: statement.line }) >= MAX_MALFORMED) break;
  }
  const names = new Set(found.map(({ dependency }) => dependency.name));
  const annotated = found.map((entry) => ({ ...entry, parents: parentsIn(entry.statement.comments) }));
  const graph = graphFrom(annotated.map(({ dependency: { name }, parents }) => ({ name, parents })));
  const dependencies = annotated.map(({ dependency, statement, parents }) => {
    const requires = graph ? (graph.get(dependency.name) ?? []) : undefined;
    return { ...dependency, line: statement.line, role: roleFrom(parents, names), requires };
  });
  return { dependencies: [...dependencies, ...malformed], directives, fault: faultOf(malformed, dependencies) };
}

/** Like `readPipLines`, for a list inside another file. Such a list is never taken for prose. */
export function readPipList(lines: Iterable<Line>): DependencyFile {
  const file = readPipLines(lines);
  if (file.fault?.kind === "broken") throw badFile(file.fault.why, file.fault.line);
  return { ...file, fault: undefined };
}

function faultOf(malformed: readonly Unread[], dependencies: readonly Dependency[]): Fault | undefined {
  const [first] = malformed;
  if (first === undefined) return undefined;
  const { why, line } = first;
  if (malformed.length >= MAX_MALFORMED) return { kind: "broken", why, line };
  const sentences = malformed.filter(
    ({ written }) => WORDS.test(written) && !NOT_PROSE.test(written) && !/[=<>~]=|:\/\//.test(written),
  );
  return sentences.length > dependencies.filter(statesVersion).length ? { kind: "foreign", why, line } : undefined;
}

export function isMalformed(dependency: Dependency): dependency is Unread & { malformed: true } {
  return dependency.kind === "unread" && dependency.malformed === true;
}

/** Any single word parses as a requirement, so only a version shows that a line is really meant as one. */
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
  // pip considers the files on a `--find-links` page together with those of the indexes.
  if (name === "find-links" && /^https?:/i.test(url)) return [{ kind: "extra-index", url }];
  return name === "no-index" ? [{ kind: "no-index" }] : [];
}
