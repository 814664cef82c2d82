// The constructors that dataclasses, attrs, named tuples and pydantic generate from a class's fields.
//
//     @dataclass
//     class Limits:
//         size: int
//         retries: int = field(default=3, kw_only=True)      # Limits(size, *, retries=3)
import type { Argument, Assignment, ClassDefinition, Expression, Statement } from "../syntax/tree.js";
import { descendants, dottedName, withoutArguments } from "../syntax/walk.js";
import { type Ancestor, isResolvedClass } from "./classes.js";
import { NEVER } from "./conditions.js";
import type { Place } from "./frame.js";
import { type CallParameter, Parameters } from "./parameters.js";
import { ModelPart } from "./part.js";
import type { CallSignature } from "./signatures.js";
import { standardName } from "./standard-classes.js";
import { type Arguments, type ClassValue, onlyString, qualifiedName, UNKNOWN, type Values } from "./values.js";

interface Generator {
  readonly library: "dataclasses" | "attrs" | "tuple" | "pydantic";
  readonly options: readonly Argument[];
  /** True when only the names assigned a call such as `attr.ib()` are fields, and an annotation is not enough. */
  readonly needsFieldCalls: boolean;
}

const DATACLASS = /^(?:pydantic\.)?dataclasses\.dataclass$/;
const ATTRS = /^attrs?\.(?:_\w+\.)?(s|attrs|attributes|define|frozen|mutable|dataclass)$/;
const MODEL = /^pydantic\.(?:v1\.)?(?:main\.)?BaseModel$/;
const FIELD_CALL = /(?:^|\.)(?:field|Field|ib|attrib)$/;
const DEFAULTS = ["default", "default_factory", "factory"];
const PYDANTIC: Generator = { library: "pydantic", options: [], needsFieldCalls: false };

export class Fields extends ModelPart {
  /** Whether the ancestor is pydantic's `BaseModel`. */
  isModel(ancestor: Ancestor): boolean {
    return MODEL.test(
      isResolvedClass(ancestor) ? (ancestor.node.name === "BaseModel" ? qualifiedName(ancestor) : "") : ancestor,
    );
  }

  generatesConstructor(of: ClassValue): boolean {
    const generator = this.#generatorOf(of);
    return generator !== null && flag(generator.options, "init") !== false;
  }

  /** Null when an external or partly parsed class may add more fields. */
  constructorOf(of: ClassValue): CallSignature | null {
    const order = this.model.classes.resolutionOrder(of);
    const modelAt = order.findIndex((ancestor) => this.isModel(ancestor));
    const fields = new Map<string, CallParameter | null>();
    for (const ancestor of order.slice(0, modelAt === -1 ? undefined : modelAt).toReversed()) {
      if (!isResolvedClass(ancestor)) {
        if (standardName(ancestor) === "") return null;
        continue;
      }
      const generator = modelAt === -1 ? this.#generatorOf(ancestor) : PYDANTIC;
      if (!generator) continue;
      if (this.model.bodyOf(ancestor).scope.omission) return null;
      for (const [name, parameter] of this.#ownFields(ancestor, generator)) {
        // attrs moves a redefined field to the end, where dataclasses keeps its place.
        if (generator.library === "attrs") fields.delete(name);
        const inheritsDefault = generator.library === "dataclasses" && fields.get(name)?.optional === true;
        fields.set(name, parameter && { ...parameter, optional: parameter.optional || inheritsDefault });
      }
    }
    const all = [...fields.values()].filter((parameter) => parameter !== null);
    const ordered = [
      ...all.filter(({ kind }) => kind === "ordinary"),
      ...all.filter(({ kind }) => kind !== "ordinary"),
    ];
    const isOpen =
      modelAt !== -1 && !order.slice(0, modelAt).some((one) => isResolvedClass(one) && this.#forbidsExtras(one));
    return {
      target: of,
      parameters: new Parameters(isOpen ? [...ordered, { name: "data", kind: "**", optional: true }] : ordered),
    };
  }

  /** Builds the class definition that is equivalent to a call such as `namedtuple("Point", "x y")`. */
  namedTuple({ positional: [first, second], keywords }: Arguments, place: Place): Values {
    const { classes, collections } = this.model;
    const [name, listed] = [onlyString(first?.values() ?? []), second?.values() ?? UNKNOWN];
    const { entries, isExact } = collections.merged(listed);
    const heads = entries.map(({ value }) =>
      onlyString(value().flatMap((one) => (one.kind === "collection" ? collections.unpacked(one, 0, place) : one))),
    );
    const names = onlyString(listed)?.match(/\w+/g) ?? (isExact ? heads : [null]);
    if (name === null || !first || names.includes(null)) return UNKNOWN;
    const { line } = first;
    const word = (text: string): Expression => ({ kind: "name", line, name: text });
    const value: Expression | null = keywords.has("defaults") ? { kind: "constant", line, text: "..." } : null;
    const statements = names.map((field): Statement => {
      return {
        kind: "assign",
        line,
        text: field ?? "",
        targets: [word(field ?? "")],
        operator: "=",
        annotation: word("object"),
        value,
      };
    });
    const block = { statements, docstring: null, omission: null, problem: null };
    const module: Expression = {
      kind: "call",
      line,
      callee: word("__import__"),
      arguments: [positional({ kind: "string", line, value: "typing", bytes: false })],
    };
    const bases = [positional({ kind: "attribute", line, object: module, name: "NamedTuple" })];
    const node: ClassDefinition = {
      kind: "class",
      line,
      name,
      text: "(typing.NamedTuple)",
      decorators: [],
      bases,
      body: { text: names.join("\n"), parse: () => block },
    };
    return [classes.classOf(node, place)];
  }

  #generatorOf(of: ClassValue): Generator | null {
    if (this.model.classes.bases(of).some((base) => !isResolvedClass(base) && standardName(base) === "NamedTuple")) {
      return { library: "tuple", options: [], needsFieldCalls: false };
    }
    for (const decorator of of.node.decorators) {
      const options = decorator.kind === "call" ? decorator.arguments : [];
      const [target] = this.model.evaluate(withoutArguments(decorator), of.place);
      const name = target?.kind === "external" ? target.name : target?.kind === "function" ? qualifiedName(target) : "";
      if (DATACLASS.test(name)) return { library: "dataclasses", options, needsFieldCalls: false };
      const style = ATTRS.exec(name)?.[1];
      const isClassic = style === "s" || style?.startsWith("attr") === true;
      if (style) return { library: "attrs", options, needsFieldCalls: !(flag(options, "auto_attribs") ?? !isClassic) };
    }
    return null;
  }

  #ownFields(of: ClassValue, generator: Generator): Map<string, CallParameter | null> {
    const body = this.model.bodyOf(of);
    const steps = body.scope.steps.filter(
      ({ at }) => !at.arm.isTyping && this.model.conditions.of(at.flow, body) !== NEVER,
    );
    const statements = steps.map(({ statement }) => statement);
    const decorators = new Set(statements.flatMap((one) => (one.kind === "def" ? one.decorators.map(dottedName) : [])));
    const fields = new Map<string, CallParameter | null>();
    const isModel = generator.library === "pydantic";
    let keywordOnly = flag(generator.options, "kw_only") ?? isModel;
    for (const statement of statements) {
      const target = statement.kind === "assign" ? statement.targets[0] : undefined;
      if (
        statement.kind !== "assign" ||
        target?.kind !== "name" ||
        (isModel && /^(?:_|model_config$)/.test(target.name))
      )
        continue;
      if (isAnnotated(statement, "KW_ONLY")) keywordOnly = true;
      else if (isField(statement, generator)) {
        const options = fieldOptions(statement);
        const alias = options && option(options, "alias");
        const plainName = generator.library === "attrs" ? target.name.replace(/^_+/, "") : target.name;
        // An alias or a validator may fill a pydantic field, and in pydantic 1 `Optional` implies a default.
        const mayBeFilled =
          isModel &&
          (Boolean(alias) ||
            decorators.size > 0 ||
            ["Optional", "Annotated", "Any"].some((word) => isAnnotated(statement, word)));
        const hasDefault = options ? options.some(givesDefault) : statement.value !== null;
        const parameter: CallParameter = {
          name: alias?.kind === "string" && !isModel ? alias.value : plainName,
          kind: (flag(options ?? [], "kw_only") ?? keywordOnly) ? "keyword-only" : "ordinary",
          optional: hasDefault || mayBeFilled || decorators.has(`${target.name}.default`),
        };
        fields.set(target.name, flag(options ?? [], "init") === false ? null : parameter);
      }
    }
    return fields;
  }

  /** `extra="forbid"`, in any of its spellings, on a model that has no aliases. */
  #forbidsExtras(of: ClassValue): boolean {
    const { search } = this.model;
    const body = this.model.bodyOf(of);
    const isStated = of.node.bases.some(
      ({ keyword, value }) => keyword === "extra" && value.kind === "string" && value.value === "forbid",
    );
    return (
      (isStated || search.mentions(body, "forbid", true)) &&
      !search.mentions(body, "alias", true) &&
      !search.mentions(body, "alias_generator", true)
    );
  }
}

function positional(value: Expression): Argument {
  return { line: value.line, keyword: null, unpack: null, value };
}

function option(options: readonly Argument[], keyword: string): Expression | undefined {
  return options.find((one) => one.keyword === keyword)?.value;
}

function flag(options: readonly Argument[], keyword: string): boolean | undefined {
  const value = option(options, keyword);
  return value?.kind === "constant" ? value.text === "True" : undefined;
}

function isField(statement: Assignment, generator: Generator): boolean {
  if (generator.library === "attrs" && fieldOptions(statement)) return true;
  return !generator.needsFieldCalls && statement.annotation !== null && !isAnnotated(statement, "ClassVar");
}

function fieldOptions({ value }: Assignment): readonly Argument[] | null {
  return value?.kind === "call" && FIELD_CALL.test(dottedName(value.callee) ?? "") ? value.arguments : null;
}

/** `Field(...)` marks a required field, so `...` is not a default. */
function givesDefault({ keyword, value }: Argument): boolean {
  return (keyword === null || DEFAULTS.includes(keyword)) && !(value.kind === "constant" && value.text === "...");
}

function isAnnotated({ annotation }: Assignment, word: string): boolean {
  return (annotation ? descendants(annotation) : []).some((part) => {
    return part.kind === "string" ? part.value.includes(word) : "name" in part && part.name === word;
  });
}
