// Evaluates lists, tuples, sets and dicts: their contents, indexing, iteration and methods.
//
//     _HOMES = {name: module for module, names in _TABLE.items() for name in names}
//     for command in group.commands.values(): ...
import { once } from "../../model/memo.js";
import type { Expression, ExpressionOf, Loop } from "../syntax/tree.js";
import { applyMutations } from "./mutations.js";
import { ALWAYS, NEVER } from "./conditions.js";
import { binary, fold, isTuple, item } from "./constants.js";
import type { Frame, Place } from "./frame.js";
import type { Source } from "./lookup.js";
import { ModelPart } from "./part.js";
import { afterTest } from "./scope.js";
import {
  type Arguments,
  type Collection,
  collection,
  type Contents,
  type Entry,
  exactContents,
  isKnown,
  type Lazy,
  literal,
  onlyString,
  positionalArguments,
  partialContents,
  stringsOf,
  UNKNOWN,
  UNKNOWN_CONTENTS,
  type Value,
  type Values,
} from "./values.js";

type Comprehension = ExpressionOf<"comprehension">;

/** A comprehension is unrolled up to this many iterations. A longer one is evaluated once, for all items together. */
const MAX_ITERATIONS = 4_000;
/** How many entries of a large collection are evaluated when any of them could be the one accessed. */
const MAX_SAMPLED = 200;
/** Without a limit, fifty lines of `a = a + a` would exhaust the memory. */
const MAX_ENTRIES = 50_000;
const MAX_NESTED = 12;
const indexes = new WeakMap<Contents, { byKey: Map<string, Entry[]>; computed: Entry[] }>();

export class Collections extends ModelPart {
  readonly #looping = new Set<Value>();

  display(expression: ExpressionOf<"sequence" | "dict" | "comprehension">, place: Place): Values {
    if (expression.kind === "comprehension")
      return collection(expression.type, () => this.#unrolled(expression, place));
    const lazy = (one: Expression) => () => this.model.evaluate(one, place);
    const site = ({ line }: Expression) => ({ ...place, line });
    const spread = (one: Expression) => this.merged(this.model.evaluate(one, place));
    const type = expression.kind === "dict" ? "dict" : expression.type;
    const parts = () =>
      expression.kind === "dict"
        ? expression.entries.map(({ key, value }) =>
            key ? exactContents([{ key: lazy(key), value: lazy(value), site: site(key) }]) : spread(value),
          )
        : expression.items.map((one) =>
            one.kind === "starred" ? spread(one.value) : exactContents([{ value: lazy(one), site: site(one) }]),
          );
    return collection(type, () => {
      const contents = concatenated(parts());
      // An empty list or dict in a module or class body is assumed to be filled by other code.
      const isRegistry = contents.entries.length === 0 && type !== "tuple" && !place.frame.isInFunction;
      return isRegistry ? partialContents([]) : contents;
    });
  }

  /** Applies to a name's collections the additions and removals that its body makes. */
  withMutations(values: Values, name: string, sources: readonly Source[], place: Place): Values {
    if (sources.length === 0 || !values.some(({ kind }) => kind === "collection")) return values;
    return values.flatMap((value) => {
      if (value.kind !== "collection" || value.type === "tuple") return value;
      return collection(value.type, () => applyMutations(value, name, sources, place, this.model));
    });
  }

  contentsOf(value: Value): Contents {
    if (value.kind === "collection") return value.contents();
    if (value.kind !== "literal" || !isTuple(value.value)) return UNKNOWN_CONTENTS;
    const { isRare } = value;
    return exactContents(value.value.map((one) => ({ value: () => literal(one, isRare) })));
  }

  /** The possible contents of an expression that may have any of these values. */
  merged(values: Values): Contents {
    const [only, ...others] = values.map((value) => this.contentsOf(value));
    if (!only) return UNKNOWN_CONTENTS;
    return others.length === 0 ? only : { ...concatenated([only, ...others]), isExact: false };
  }

  /** `a + b` or `a | b`. Null when neither is a collection. */
  joined(left: Values, right: Values): Values | null {
    const first = [...left, ...right].find((value) => value.kind === "collection");
    return first ? collection(first.type, () => concatenated([this.merged(left), this.merged(right)])) : null;
  }

  /** The items that iterating over the value yields. */
  each(value: Value, place: Place): Values {
    // A collection can be built from its own items, as in `rows = list(zip(*rows))` inside a loop.
    if (this.#looping.has(value) || this.#looping.size >= MAX_NESTED) return UNKNOWN;
    this.#looping.add(value);
    const values = this.#items(value, place);
    this.#looping.delete(value);
    return values;
  }

  #items(value: Value, place: Place): Values {
    if (value.kind === "instance") {
      const iterators = this.model.calls.callSpecialMethod(value, ["__iter__", "__aiter__"], place);
      return iterators.flatMap((one) => {
        return one.kind === "instance"
          ? this.model.calls.callSpecialMethod(one, ["__next__", "__anext__"], place)
          : this.each(one, place);
      });
    }
    if (value.kind === "class")
      return this.model.classes.isEnum(value) ? [{ kind: "instance", of: value, isExact: true }] : UNKNOWN;
    const { entries, isComplete } = this.contentsOf(value);
    const values = entries.slice(0, MAX_SAMPLED).flatMap((entry) => (entry.key ?? entry.value)());
    return isComplete && entries.length <= MAX_SAMPLED && entries.length > 0 ? values : [...values, ...UNKNOWN];
  }

  /** The value that unpacking assigns to the target at `index`, as in `a, b = value`. */
  unpacked(value: Value, index: number, place: Place): Values {
    const { entries, isExact } = this.contentsOf(value);
    const entry = isExact ? entries.at(index) : undefined;
    if (entry) return (entry.key ?? entry.value)();
    const isMixed = value.kind === "instance" || (value.kind === "collection" && entries.length > 1);
    return isMixed && !this.model.options.isCautious ? UNKNOWN : this.each(value, place);
  }

  item(object: Value, index: Values, place: Place): Values {
    const key = onlyString(index);
    switch (object.kind) {
      case "literal":
        return fold([[object], index], item);
      case "class":
        return this.model.classes.isEnum(object) ? this.each(object, place) : [object];
      case "instance":
        return this.model.calls.callSpecialMethod(object, ["__getitem__"], place, positionalArguments(index));
      case "namespace":
        return key === null ? UNKNOWN : this.#inNamespace(object.of, key).values();
      case "external":
        return this.model.library.item(object.name, key);
      case "collection":
        return object.type === "dict" ? this.#entry(object.contents(), key) : this.#element(object, index, place);
      default:
        return UNKNOWN;
    }
  }

  contains(container: Value, wanted: Values): Values {
    const key = onlyString(wanted);
    if (container.kind === "namespace" && key !== null) {
      const { status } = this.#inNamespace(container.of, key);
      return status === "unknown" ? UNKNOWN : literal(status === "found");
    }
    if (container.kind !== "collection" || key === null)
      return fold([wanted, [container]], (a, b) => binary("in", a, b));
    const contents = container.contents();
    const { byKey, computed } = indexOf(contents);
    if (byKey.has(key)) return contents.isExact ? literal(true) : UNKNOWN;
    return contents.isComplete && computed.length === 0 ? literal(false) : UNKNOWN;
  }

  method(of: Collection, name: string, passed: Arguments, place: Place): Values {
    const [first, second] = passed.positional.map(({ values }) => values);
    const view = (entry: (one: Entry) => Lazy<Values>) =>
      collection("list", () => {
        const contents = of.contents();
        return { ...contents, entries: contents.entries.map((one) => ({ value: entry(one), site: one.site })) };
      });
    if (name === "copy") return [of];
    if (name === "union" && first) return this.joined([of], first()) ?? UNKNOWN;
    if (of.type !== "dict") return name === "pop" ? this.each(of, place) : UNKNOWN;
    if (name === "keys") return view(({ key }) => key ?? (() => UNKNOWN));
    if (name === "values") return view(({ value }) => value);
    if (name === "items")
      return view(
        ({ key = () => UNKNOWN, value }) =>
          () =>
            collection("tuple", () => exactContents([{ value: key }, { value }])),
      );
    if (!first || !/^(?:get|pop|setdefault)$/.test(name)) return UNKNOWN;
    const contents = of.contents();
    const key = onlyString(first());
    const isSure = key !== null && contents.isExact && indexOf(contents).byKey.has(key);
    return [...this.#entry(contents, key), ...(isSure ? [] : (second?.() ?? literal(null)))];
  }

  /** A comprehension's subexpressions, each in a frame where the loop variables have all their possible values. */
  partsOf(expression: Comprehension, place: Place): [Expression, Place][] {
    const find = () => {
      const parts: [Expression, Place][] = [];
      let inner = place;
      for (const { target, iterable, conditions } of expression.loops) {
        const outer = inner;
        parts.push([iterable, outer]);
        const items = once(() => this.model.evaluate(iterable, outer).flatMap((value) => this.each(value, outer)));
        inner = { frame: this.#withTarget(target, items, outer), at: outer.at };
        for (const condition of conditions) {
          parts.push([condition, inner]);
          inner = { ...inner, at: afterTest(inner.at, condition, true) };
        }
      }
      return [...parts, ...expression.elements.map((element): [Expression, Place] => [element, inner])];
    };
    return this.model.remember(place.frame, expression.loops, find, []);
  }

  #withTarget(target: Expression, values: Lazy<Values>, place: Place): Frame {
    const names = new Map<string, Lazy<Values>>();
    const bind = (part: Expression, own: Lazy<Values>): void => {
      if (part.kind === "name") names.set(part.name, own);
      else if (part.kind === "starred") bind(part.value, () => UNKNOWN);
      else if (part.kind === "sequence") {
        part.items.forEach((inner, index) =>
          bind(
            inner,
            once(() => own().flatMap((value) => this.unpacked(value, index, place))),
          ),
        );
      }
    };
    bind(target, values);
    return place.frame.withLocals(names);
  }

  #unrolled(expression: Comprehension, outermost: Place): Contents {
    const entries: Entry[] = [];
    let [iterations, isExact] = [0, true];
    const entryAt = (place: Place): Entry => {
      const [value = () => UNKNOWN, key] = expression.elements
        .map((one) => () => this.model.evaluate(one, place))
        .reverse();
      return { key, value };
    };
    const run = ([loop, ...inner]: readonly Loop[], place: Place): boolean => {
      if (!loop) return entries.push(entryAt(place)) > 0;
      const contents = this.merged(this.model.evaluate(loop.iterable, place));
      isExact &&= contents.isExact;
      if (!contents.isComplete || (iterations += contents.entries.length) > MAX_ITERATIONS) return false;
      return contents.entries.every(({ key, value }) => {
        const next = { frame: this.#withTarget(loop.target, key ?? value, place), at: place.at };
        const truths = loop.conditions.map((condition) => this.model.conditions.truth(condition, next));
        isExact &&= truths.every((truth) => truth === ALWAYS || truth === NEVER);
        return truths.includes(NEVER) || run(inner, next);
      });
    };
    if (run(expression.loops, outermost)) return { entries, isComplete: true, isExact };
    const [, place = outermost] = this.partsOf(expression, outermost).at(-1) ?? [];
    return partialContents([entryAt(place)]);
  }

  #inNamespace(of: Value, name: string) {
    const bound = of.kind === "module" ? this.model.modules.bound(of.module, name) : null;
    if (bound || of.kind !== "module") return bound ?? this.model.attributes.get(of, name);
    const isOpen = this.model.modules.obstacle(of.module) !== null;
    return { status: isOpen ? "unknown" : "missing", values: () => (isOpen ? UNKNOWN : []) } as const;
  }

  #entry(contents: Contents, key: string | null): Values {
    const { byKey, computed } = key === null ? { byKey: null, computed: contents.entries } : indexOf(contents);
    const named = (key !== null && byKey?.get(key)) || [];
    if (named.length > 0 && contents.isExact) return named.at(-1)?.value() ?? UNKNOWN;
    const values = [...named, ...computed.slice(0, MAX_SAMPLED)].flatMap(({ value }) => value());
    return contents.isComplete && computed.length === 0 && key !== null ? values : [...values, ...UNKNOWN];
  }

  #element(of: Collection, index: Values, place: Place): Values {
    const [position] = index.length === 1 && index[0]?.kind === "literal" ? [index[0].value] : [];
    if (typeof position === "number") return this.unpacked(of, position, place);
    if (position === undefined || !isTuple(position)) {
      return of.type === "tuple" && of.contents().entries.length > 1 && !this.model.options.isCautious
        ? UNKNOWN
        : this.each(of, place);
    }
    return collection(of.type, () => {
      const { entries, isExact } = of.contents();
      const [start, end] = position.map((bound) => (typeof bound === "number" ? bound : undefined));
      return isExact && position[2] === null ? exactContents(entries.slice(start, end)) : partialContents(entries);
    });
  }
}

export function concatenated(parts: readonly Contents[]): Contents {
  const entries = parts.flatMap((part) => part.entries);
  if (entries.length > MAX_ENTRIES) return partialContents(entries.slice(0, MAX_SAMPLED));
  return {
    entries,
    isComplete: parts.every(({ isComplete }) => isComplete),
    isExact: parts.every(({ isExact }) => isExact),
  };
}

/** Indexes entries by key, or by value in a list or set. `computed` has those whose key is not a known constant. */
function indexOf(contents: Contents) {
  let index = indexes.get(contents);
  if (index) return index;
  index = { byKey: new Map(), computed: [] };
  for (const entry of contents.entries) {
    const keys = (entry.key ?? entry.value)();
    const key = onlyString(keys);
    if (key !== null) index.byKey.set(key, [...(index.byKey.get(key) ?? []), entry]);
    else if (stringsOf(keys).length > 0 || !keys.every((one) => isKnown(one) && one.kind !== "external"))
      index.computed.push(entry);
  }
  indexes.set(contents, index);
  return index;
}
