// Edits to import statements. A name keeps its spelling in the file, since other files may import it from there.
//
//     from demo import a, old     →     from demo import a, new as old
import { groupBy } from "../../model/group.js";
import { field, fields, optionalField, type SyntaxNode } from "../../python/syntax/grammar.js";
import { firstName, lastName, parentName } from "../../python/syntax/imports.js";
import type { FromImport } from "../../python/syntax/tree.js";
import { type Outcome, replace, type Source, type Splice } from "./source.js";

/** One name of an import statement. */
interface ImportItem {
  readonly node: SyntaxNode;
  readonly name: string;
  readonly alias: string | undefined;
}

/** `moves` gives the dotted name that replaces each imported one. */
export function moveImports(source: Source, { line, module }: FromImport, moves: ReadonlyMap<string, string>): Outcome {
  const [statement, ...others] = source.all("import_from_statement").filter((node) => {
    return source.lineAt(node.start) === line && moduleOf(source, node) === module;
  });
  if (!statement || others.length > 0) return "the line imports from that module more than once";

  const items = itemsOf(source, statement);
  const targetOf = ({ name }: ImportItem) => moves.get(name) ?? `${module}.${name}`;
  const written = (item: ImportItem) => {
    const [name, bound] = [lastName(targetOf(item)), item.alias ?? item.name];
    // `a as a` marks a re-export, and stays.
    return name === bound && item.alias !== item.name ? name : `${name} as ${bound}`;
  };
  const byModule = groupBy(items, (item) => parentName(targetOf(item)));
  const targetModule = byModule.has(module) ? module : [...byModule.keys()].find((one) => one !== "");
  if (targetModule === undefined)
    return [replace(statement, importOf("", items.map(written)) + commentsIn(source, statement))];

  const staying: readonly ImportItem[] = byModule.get(targetModule) ?? [];
  const removals = new Map(
    items.flatMap((item) => (staying.includes(item) ? [] : [[item, removalOf(source, item, items, staying)]])),
  );
  const added = [...byModule]
    .filter(([other]) => other !== targetModule)
    .map(([other, own]) => importOf(other, own.map(written)) + own.map((item) => removals.get(item)?.comment).join(""));
  const addition = added.length > 0 ? addAfter(source, statement, added) : [];
  if (typeof addition === "string") return addition;
  return [
    ...(targetModule === module ? [] : [replace(field(statement, "module_name"), targetModule)]),
    ...staying.flatMap((item) => (lastName(targetOf(item)) === item.name ? [] : replace(item.node, written(item)))),
    ...[...removals.values()].flatMap(({ splices }) => splices),
    ...addition,
  ];
}

/** Imports `dotted` so that its last part is in scope at `use`. The new import goes after that of `neighbour`. */
export function addImport(source: Source, dotted: string, use: SyntaxNode, neighbour: string): Outcome {
  const [targetModule, name] = [parentName(dotted), lastName(dotted)];
  const statements = [...source.all("import_statement"), ...source.all("import_from_statement")];
  const binding = (wanted: string) =>
    statements.flatMap((statement) =>
      itemsOf(source, statement)
        .filter((item) => (item.alias ?? firstName(item.name)) === wanted)
        .map((item) => ({ statement, item })),
    );
  const existing = binding(name);
  const isSame = ({ statement, item }: (typeof existing)[number]) =>
    moduleOf(source, statement) === targetModule && item.name === name;
  const variables = source.all("identifier").filter((node) => source.textOf(node) === name && isVariable(source, node));
  const isTaken =
    existing.length > 0 ? !existing.every(isSame) || variables.some((node) => !isRead(source, node)) : variables.length;
  if (isTaken) return `this file has another use for the name \`${name}\``;
  if (existing.some(({ statement }) => source.parentOf(statement)?.type === "module" && statement.end < use.start))
    return [];

  // A method does not see the names of its class.
  const scopes = source.scopesOf(use).filter(({ type }) => type !== "class_definition");
  const candidates = binding(neighbour).map(({ statement }) => statement);
  const anchors = scopes
    .map((scope) => candidates.filter((statement) => source.scopesOf(statement)[0] === scope))
    .find(({ length }) => length > 0);
  if (!anchors) return `\`${neighbour}\` does not come from an import that another could stand beside`;
  const first = anchors.toSorted((a, b) => a.start - b.start).slice(0, 1);
  const isUnconditional = first.every((statement) => source.parentOf(statement)?.type === "module");
  const outcomes = (isUnconditional ? first : anchors).map((one) =>
    addAfter(source, one, [importOf(targetModule, [name])]),
  );
  return (
    outcomes.find((one) => typeof one === "string") ?? outcomes.flatMap((one) => (typeof one === "string" ? [] : one))
  );
}

function importOf(targetModule: string, names: readonly string[]): string {
  return `${targetModule && `from ${targetModule} `}import ${names.join(", ")}`;
}

/** "" for a plain `import`. */
function moduleOf(source: Source, statement: SyntaxNode): string {
  const module = optionalField(statement, "module_name");
  return module ? source.nameOf(module) : "";
}

function itemsOf(source: Source, statement: SyntaxNode): ImportItem[] {
  return fields(statement, "name").map((node) => {
    const alias = optionalField(node, "alias");
    return { node, name: source.nameOf(alias ? field(node, "name") : node), alias: alias && source.textOf(alias) };
  });
}

/** An import statement contains no string, so every `#` in it starts a comment. */
function commentsIn(source: Source, statement: SyntaxNode): string {
  return (source.textOf(statement).match(/#.*/g) ?? []).map((comment) => `  ${comment}`).join("");
}

/** Removing a name that is alone on its line removes the line too. The line's comment is returned to be kept. */
function removalOf(source: Source, item: ImportItem, items: readonly ImportItem[], staying: readonly ImportItem[]) {
  const { start, end } = item.node;
  const { before, after } = source.around(item.node);
  const alone = /^\s*$/.test(before) && !source.text.endsWith("\\\n", start - before.length);
  const rest = alone ? /^\s*(,?)\s*(#.*)?$/.exec(after) : null;
  if (rest && (rest[1] || item === items.at(-1))) {
    const splices = [replace({ start: start - before.length - 1, end: end + after.length }, "")];
    return { splices, comment: rest[2] ? `  ${rest[2]}` : "" };
  }
  // Without brackets a list may not end in a comma, so the last names take the comma before them.
  const isAtEnd = staying.every(({ node }) => node.start < start);
  const neighbour = items[items.indexOf(item) + (isAtEnd ? -1 : 1)]?.node ?? item.node;
  const gap = isAtEnd ? { start: neighbour.end, end: start } : { start: end, end: neighbour.start };
  const between = source.text.slice(gap.start, gap.end);
  const kept = between.includes("#") ? between.replace(/^((?:\s|#.*\n)*),/, "$1") : "";
  const isLineEnd = !isAtEnd && !kept && between.includes("\n") && /,\s*$/.test(before);
  const splices = isLineEnd
    ? [replace({ start: start - (before.length - before.trimEnd().length), end: end + between.indexOf(",") + 1 }, "")]
    : [replace(item.node, ""), replace(gap, kept)];
  return { splices, comment: "" };
}

function addAfter(source: Source, statement: SyntaxNode, added: readonly string[]): Splice[] | string {
  const { before, after } = source.around(statement);
  if (/^\s*$/.test(before) && /^\s*(?:#.*)?$/.test(after)) {
    const end = statement.end + after.length;
    return [replace({ start: end, end }, added.map((text) => `\n${before}${text}`).join(""))];
  }
  // The statement shares its line, as after `if x:`, so the added imports must go on that line too.
  if (added.some((text) => text.includes("#"))) return "a comment in the import could not be kept";
  return [replace({ start: statement.end, end: statement.end }, added.map((text) => `; ${text}`).join(""))];
}

/** Whether an identifier is a variable, and not an attribute, a keyword argument or a part of an import. */
function isVariable(source: Source, node: SyntaxNode): boolean {
  const type = source.parentOf(node)?.type;
  if (node.field === "attribute" || (type === "keyword_argument" && node.field === "name")) return false;
  const statement = type === "dotted_name" ? source.parentOf(source.parentOf(node) ?? node) : source.parentOf(node);
  return !statement?.type.includes("import");
}

/** True only in positions where an identifier is certainly read and not assigned. */
function isRead(source: Source, node: SyntaxNode): boolean {
  const type = source.parentOf(node)?.type ?? "";
  return /^(?:function|object|right|value)$/.test(node.field ?? "") || /^(?:argument_list|decorator|type)$/.test(type);
}
