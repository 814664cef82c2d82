import { posix } from "node:path";
import { normalizeName } from "../../python/name.js";
import { explainProblem } from "../../python/syntax/parser.js";
import type { Expression } from "../../python/syntax/tree.js";
import { type Dependency, everyMarker, type Format } from "../dependency.js";
import { isDevelopmentName } from "../development.js";
import { atLine } from "../documents/fields.js";
import { type Item, Literals } from "../documents/python-literals.js";
import { PythonScript } from "../documents/python-script.js";
import { readEntry } from "../pip/requirement.js";

const KEYWORDS = ["install_requires", "extras_require", "setup_requires", "tests_require"];
const MAY_DECLARE_REQUIREMENTS = new RegExp([...KEYWORDS, "python_requires", String.raw`\*\*\w`].join("|"));
/** Matches text that is almost certainly a requirement. A constraint on Python itself does not count. */
const VERSIONED = /^(?!python\b(?![-.]))[a-z\d][\w.-]*(?:\[[\w, .-]*\])? ?(?:[=~!<>]=|[<>]|===) ?\d[^\n]*$/i;

/** The script is never run. Only literals, the names bound to them and their concatenations are read. */
export const setupPy: Format = {
  kind: "manifest",
  matches: (path) => posix.basename(path) === "setup.py",
  async parse(text, _, loadPython) {
    if (!MAY_DECLARE_REQUIREMENTS.test(text)) return { dependencies: [] };
    const script = new PythonScript((await loadPython()).parse(text));
    const literals = new Literals(script);
    const keyed = KEYWORDS.flatMap((keyword) => script.valuesOf(keyword).map((value) => ({ keyword, value })));
    // If none of the keywords appears, the requirements may come from elsewhere through `setup(**options)`.
    const given = keyed.length > 0 ? keyed : script.unpackedInto("setup").map((value) => ({ keyword: "", value }));
    if (given.length === 0 && !/setuptools|distutils|_requires?\b/.test(text)) return { dependencies: [] };

    const items = given
      .flatMap(({ keyword, value }) => literals.itemsOf(value).map((item) => ({ ...item, keyword })))
      .filter(({ keyword, text: value, outerKey }) => keyword !== "" || (value === null && outerKey === undefined));
    const known = items.flatMap((item) => dependenciesOf(item, item.keyword));
    const computed = items.flatMap(({ node, text: value }) => (value === null ? node : []));
    const read = new Set(items.flatMap(({ node, text: value }) => (value === null ? [] : node)));
    const dependencies = [...known, ...computedDependencies(script, computed, read)];
    if (script.problem) {
      dependencies.push({ kind: "unread", name: null, written: text, why: `it is ${explainProblem(script.problem)}` });
    }

    const [ownName] = script.valuesOf("name", "setup").flatMap((value) => literals.textOf(value) ?? []);
    const [python] = script.valuesOf("python_requires").flatMap((value) => literals.textOf(value) ?? []);
    return { dependencies: dependencies.filter(({ name }) => name !== normalizeName(ownName ?? "")), python };
  },
};

function dependenciesOf({ node: { line }, text, key = "" }: Item, keyword: string): Dependency[] {
  // An extra's name may carry a marker, as in `"test:python_version<'3.9'"`.
  const [extra, marker] = key.split(/:(.*)/s);
  const details = {
    role: "direct",
    development: isDevelopmentName(`${keyword} ${extra}`),
    isolated: keyword === "setup_requires",
  } as const;
  return (text ?? "").split("\n").flatMap((each, offset) => {
    const written = each.replace(/(?:^|\s)#.*/, "").trim();
    const entries = written === "" ? [] : atLine(line, () => readEntry(written));
    return entries.map((entry) => ({
      ...entry,
      ...details,
      line: line + offset,
      marker: everyMarker([entry.marker, marker]),
    }));
  });
}

/**
 * Code that computes requirements becomes one unread entry, which changes when that code or any of its inputs does. A
 * complete requirement in one of its lists is still read, so that bumping it is an ordinary update.
 */
function computedDependencies(
  script: PythonScript,
  computed: readonly Expression[],
  read: ReadonlySet<Expression>,
): Dependency[] {
  const isVersioned = (node: Expression) => node.kind === "string" && VERSIONED.test(node.value);
  const inputs = script.inputsOf(computed);
  const listed = new Set(inputs.listItems.filter(isVersioned));
  const found = [...listed]
    .filter((node) => !read.has(node))
    .flatMap((node) => (node.kind === "string" ? dependenciesOf({ node, text: node.value }, "") : []));
  // A list can also be filled in ways that are not followed, such as by a function that it is passed to.
  const unreached = script.expressions.filter((node) => isVersioned(node) && !read.has(node) && !listed.has(node));

  const unread = (written: string, { line }: Expression): Dependency => {
    return { kind: "unread", name: null, written, line, why: "it computes a requirement, and is never run" };
  };
  const [first] = computed;
  return [
    ...found,
    ...(first ? [unread(inputs.fingerprint(listed), first)] : []),
    ...unreached.flatMap((node) => (node.kind === "string" ? unread(node.value, node) : [])),
  ];
}
