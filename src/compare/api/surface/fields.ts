// The constructors that dataclasses, attrs and NamedTuple write from a class's fields.
import type { Argument, Assignment, Expression } from "../../../python/syntax/tree.js";
import { descendants, dottedName } from "../../../python/syntax/walk.js";
import type { CallParameter } from "../breakage.js";
import { standardName } from "./builtins.js";
import { isOwn } from "./classes.js";
import type { ClassEntity } from "./entities.js";
import type { Surface } from "./surface.js";

interface Generator {
  readonly library: "dataclasses" | "attrs" | "tuple";
  readonly options: readonly Argument[];
  /** Only the names that are assigned a field call are fields. */
  readonly needsFieldCalls: boolean;
}

const DATACLASS = /^(?:pydantic\.)?dataclasses\.dataclass$/;
const ATTRS = /^attrs?\.(s|attrs|attributes|define|frozen|mutable|dataclass)$/;
const FIELD_CALL = /(?:^|\.)(?:field|Field|ib|attrib)$/;
const DEFAULTS = ["default", "default_factory", "factory"];

function option(options: readonly Argument[], keyword: string): Expression | undefined {
  return options.find((one) => one.keyword === keyword)?.value;
}

function flag(options: readonly Argument[], keyword: string): boolean | undefined {
  const value = option(options, keyword);
  return value?.kind === "constant" ? value.text === "True" : undefined;
}

function generatorOf(entity: ClassEntity, surface: Surface): Generator | null {
  if (surface.classes.bases(entity).some((base) => !isOwn(base) && standardName(base) === "NamedTuple")) {
    return { library: "tuple", options: [], needsFieldCalls: false };
  }
  for (const decorator of entity.node.decorators) {
    const options = decorator.kind === "call" ? decorator.arguments : [];
    const target = surface.evaluate(decorator.kind === "call" ? decorator.callee : decorator, entity.place);
    if (target.kind !== "foreign") continue;
    if (DATACLASS.test(target.name)) return { library: "dataclasses", options, needsFieldCalls: false };
    const style = ATTRS.exec(target.name)?.[1];
    const isClassic = style === "s" || style?.startsWith("attr") === true;
    if (style) return { library: "attrs", options, needsFieldCalls: !(flag(options, "auto_attribs") ?? !isClassic) };
  }
  return null;
}

export function generatesConstructor(entity: ClassEntity, surface: Surface): boolean {
  const generator = generatorOf(entity, surface);
  return generator !== null && flag(generator.options, "init") !== false;
}

/** Null when a foreign base may bring more fields. */
export function fieldParameters(entity: ClassEntity, surface: Surface): CallParameter[] | null {
  const fields = new Map<string, CallParameter | null>();
  for (const ancestor of surface.classes.resolutionOrder(entity).toReversed()) {
    if (!isOwn(ancestor)) {
      if (standardName(ancestor) === "") return null;
      continue;
    }
    const generator = generatorOf(ancestor, surface);
    if (!generator) continue;
    if (ancestor.node.body.parse().omission) return null;
    for (const [name, parameter] of ownFields(ancestor, generator, surface)) {
      // attrs moves a redefined field to the end, where dataclasses keeps its place.
      if (generator.library === "attrs") fields.delete(name);
      const inheritsDefault = generator.library === "dataclasses" && fields.get(name)?.optional === true;
      fields.set(name, parameter && { ...parameter, optional: parameter.optional || inheritsDefault });
    }
  }
  const parameters = [...fields.values()].filter((parameter) => parameter !== null);
  return [
    ...parameters.filter(({ kind }) => kind === "ordinary"),
    ...parameters.filter(({ kind }) => kind !== "ordinary"),
  ];
}

function ownFields(entity: ClassEntity, generator: Generator, surface: Surface): Map<string, CallParameter | null> {
  const { statements } = surface.classes.scope(entity);
  const decorators = new Set(statements.flatMap((one) => (one.kind === "def" ? one.decorators.map(dottedName) : [])));
  const fields = new Map<string, CallParameter | null>();
  let keywordOnly = flag(generator.options, "kw_only") ?? false;
  for (const statement of statements) {
    const target = statement.kind === "assign" ? statement.targets[0] : undefined;
    if (statement.kind !== "assign" || target?.kind !== "name") continue;
    if (isAnnotated(statement, "KW_ONLY")) keywordOnly = true;
    else if (isField(statement, generator)) {
      const options = fieldOptions(statement);
      const alias = options && option(options, "alias");
      const plainName = generator.library === "attrs" ? target.name.replace(/^_+/, "") : target.name;
      const parameter: CallParameter = {
        name: alias?.kind === "string" ? alias.value : plainName,
        kind: (flag(options ?? [], "kw_only") ?? keywordOnly) ? "keyword-only" : "ordinary",
        optional:
          (options ? options.some(givesDefault) : statement.value !== null) || decorators.has(`${target.name}.default`),
      };
      fields.set(target.name, flag(options ?? [], "init") === false ? null : parameter);
    }
  }
  return fields;
}

function isField(statement: Assignment, generator: Generator): boolean {
  if (generator.library === "attrs" && fieldOptions(statement)) return true;
  return !generator.needsFieldCalls && statement.annotation !== null && !isAnnotated(statement, "ClassVar");
}

function fieldOptions({ value }: Assignment): readonly Argument[] | null {
  return value?.kind === "call" && FIELD_CALL.test(dottedName(value.callee) ?? "") ? value.arguments : null;
}

function givesDefault({ keyword }: Argument): boolean {
  return keyword === null || DEFAULTS.includes(keyword);
}

function isAnnotated({ annotation }: Assignment, word: string): boolean {
  return (annotation ? descendants(annotation) : []).some((part) => {
    return part.kind === "string" ? part.value.includes(word) : "name" in part && part.name === word;
  });
}
