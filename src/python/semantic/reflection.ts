// Finds code that sets names dynamically. Where such code exists, a name may exist although no statement binds it.
//
//     globals().update(table)
//     setattr(cls, name, method)
//     self.__dict__.update(options)
import type { Expression } from "../syntax/tree.js";
import { dottedName, lastWord } from "../syntax/walk.js";
import type { Frame } from "./frame.js";
import type { Model } from "./model.js";
import type { Occurrence } from "./search.js";

const NAMESPACE_WORDS = /globals\(|locals\(|vars\(|modules\[|exec\(|global_enum|_convert_/;
const IMPORT_WORDS = /sys\.modules|meta_path|__path__|declare_namespace/;
const ATTRIBUTE_WORDS = /setattr|__dict__|vars\(|locals\(/;
const MAPPING_WRITERS = new Set(["update", "setdefault"]);

/** The mapping that an expression writes to, and the key where one is given. */
function writeOf({ expression, step: { statement } }: Occurrence): { mapping: Expression; key?: Expression } | null {
  if (expression.kind === "subscript" && statement.kind === "assign" && statement.targets.includes(expression)) {
    return { mapping: expression.object, key: expression.index };
  }
  const callee = expression.kind === "call" ? expression.callee : null;
  return callee?.kind === "attribute" && MAPPING_WRITERS.has(callee.name) ? { mapping: callee.object } : null;
}

function isCallOf(expression: Expression | null | undefined, names: RegExp): boolean {
  return expression?.kind === "call" && names.test(dottedName(expression.callee) ?? "");
}

function isThisModule(expression: Expression | null | undefined): boolean {
  if (expression?.kind === "attribute" && expression.name === "__dict__") return isThisModule(expression.object);
  return (
    expression?.kind === "subscript" &&
    lastWord(expression.object) === "modules" &&
    lastWord(expression.index) === "__name__"
  );
}

/** Skips hooks, since a `__getattr__` that caches its results in `globals()` adds no new names. */
function outsideHooks(module: Frame, words: RegExp, model: Model): Occurrence[] {
  const isHook = (frame: Frame | null): boolean => {
    const node = frame?.definition?.node;
    return (
      node !== undefined &&
      ((node.kind === "def" && /^__(?:getattr|dir)__$/.test(node.name)) || isHook(frame?.parent ?? null))
    );
  };
  return model.search
    .frames(module, words)
    .flatMap((frame) => (isHook(frame) ? [] : model.search.expressions(frame, words)));
}

export function writesNamespace(module: Frame, model: Model): boolean {
  return outsideHooks(module, NAMESPACE_WORDS, model).some((occurrence) => {
    const {
      expression,
      frame,
      step: { statement },
    } = occurrence;
    const isNamespace = (one: Expression | null | undefined) => {
      const isBare = one?.kind === "call" && one.arguments.length === 0;
      return (
        (isBare && isCallOf(one, frame === module ? /^(?:globals|locals|vars)$/ : /^globals$/)) || isThisModule(one)
      );
    };
    if (isNamespace(writeOf(occurrence)?.mapping)) return true;
    if (statement.kind === "assign" && statement.value === expression && isNamespace(expression)) return true;
    if (/^(?:global_enum|_convert_)$/.test(lastWord(expression))) return true;
    if (expression.kind !== "call") return false;
    if (isCallOf(expression, /^exec$/) && frame === module) return true;
    if (!expression.arguments.some(({ value, unpack }) => unpack === null && isNamespace(value))) return false;
    if (isCallOf(expression, /^(?:setattr|exec)$/)) return true;
    return (
      frame === module && !isCallOf(expression, READERS) && !ignoresArguments(expression.callee, occurrence, model)
    );
  });
}

const READERS = /^(?:list|set|tuple|dict|sorted|dir|len|getattr|hasattr|__import__|eval)$/;

/** A function that uses none of its parameters writes nothing to the namespace that it is handed. */
function ignoresArguments(callee: Expression, place: Occurrence, model: Model): boolean {
  return model.evaluate(callee, place).every((value) => {
    if (value.kind !== "function") return false;
    const body = model.bodyOf(value);
    return body.scope.parameters.every(({ name }) => {
      return model.search.everywhere(body, name).every(({ expression }) => dottedName(expression) !== name);
    });
  });
}

export function altersImports(module: Frame, model: Model): boolean {
  return model.search.everywhere(module, IMPORT_WORDS).some((occurrence) => {
    const {
      expression,
      step: { statement },
    } = occurrence;
    const write = writeOf(occurrence);
    if (write && dottedName(write.mapping) === "sys.modules") return true;
    if (/^(?:meta_path|declare_namespace)$/.test(lastWord(expression))) return true;
    if (expression.kind === "attribute" && dottedName(expression.object) === "__path__") return true;
    return (
      statement.kind === "assign" && statement.targets.includes(expression) && dottedName(expression) === "__path__"
    );
  });
}

/** An attribute that is set by `setattr`, or through `__dict__`. `name` is null when it is computed. */
export interface ReflectedWrite {
  /** `self`, `cls`, the name of a class, or "" for the body's own `locals()`. */
  readonly receiver: string;
  readonly name: string | null;
}

export function reflectedWrites(frame: Frame, model: Model): readonly ReflectedWrite[] {
  const find = () =>
    model.search.everywhere(frame, ATTRIBUTE_WORDS).flatMap((occurrence): ReflectedWrite | [] => {
      const {
        expression,
        step: { statement },
      } = occurrence;
      const written = (receiver: Expression | undefined, key?: Expression) => {
        const name = key?.kind === "string" ? key.value : null;
        return { receiver: receiver ? (dottedName(receiver) ?? "?") : "", name };
      };
      if (
        expression.kind === "call" &&
        /^(?:setattr|__setattr__|_setattr|object_setattr)$/.test(lastWord(expression.callee))
      ) {
        const [first, second, third] = expression.arguments.map(({ value }) => value);
        const inHook =
          occurrence.frame.definition?.node.kind === "def" && occurrence.frame.definition.node.name === "__setattr__";
        return third && !inHook ? written(first, second) : [];
      }
      const isReplaced = statement.kind === "assign" && statement.targets.includes(expression);
      const { mapping, key } = writeOf(occurrence) ?? { mapping: isReplaced ? expression : null };
      if (mapping?.kind === "attribute" && mapping.name === "__dict__") return written(mapping.object, key);
      const isNamespace = mapping?.kind === "call" && isCallOf(mapping, /^(?:vars|locals)$/);
      return isNamespace ? written(mapping.arguments[0]?.value, key) : [];
    });
  return model.remember(frame, "reflected writes", find, []);
}
