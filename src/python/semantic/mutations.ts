// Tracks how a body mutates a list or dict after binding it to a name.
//
//     options = {"timeout": 1}
//     if proxy: options["proxies"] = proxy    # may add a key
//     options.pop("timeout")                  # takes one away
//     prepare(options)                        # may do anything
import type { Call, Expression } from "../syntax/tree.js";
import { dottedName } from "../syntax/walk.js";
import { ALWAYS, NEVER } from "./conditions.js";
import type { Frame, Place } from "./frame.js";
import type { Source } from "./lookup.js";
import type { Model } from "./model.js";
import type { Occurrence } from "./search.js";
import {
  type Collection,
  type Contents,
  type Entry,
  exactContents,
  literal,
  onlyString,
  partialContents,
  UNKNOWN,
} from "./values.js";

const NON_MUTATING_CALLS =
  /^(?:len|list|tuple|set|frozenset|dict|sorted|str|repr|bool|print|isinstance|any|all|iter|enumerate|zip|(?:copy\.)?(?:deep)?copy|.*\.(?:join|format|debug|info|warning|update|extend))$/;

export function applyMutations(
  of: Collection,
  name: string,
  sources: readonly Source[],
  place: Place,
  model: Model,
): Contents {
  let contents = of.contents();
  const [{ frame: home } = place] = sources;
  const since = Math.min(...sources.map(({ binding }) => binding.at.order));
  for (const change of occurrences(name, home, model)) {
    const isInSameBody = change.frame === home;
    const isLater = isInSameBody && place.frame.withoutLocals === home && change.at.order >= place.at.order;
    if (isLater || (isInSameBody && change.at.order < since)) continue;
    const likelihood = model.conditions.at(change);
    if (likelihood === NEVER) continue;
    const next = apply(contents, name, change, of.type, model);
    const isSure = isInSameBody && (change.at.arm === sources[0]?.binding.at.arm || likelihood === ALWAYS);
    if (!next) continue;
    const before = new Set(isSure ? [] : contents.entries);
    const marked = () => next.entries.map((entry) => (before.has(entry) ? entry : { ...entry, isConditional: true }));
    contents = isSure ? next : { entries: marked(), isExact: false, isComplete: next.isComplete && isInSameBody };
  }
  return contents;
}

/** The calls and subscripts that use a name, in the body that binds it and in nested bodies that do not rebind it. */
function occurrences(name: string, home: Frame, model: Model): readonly Occurrence[] {
  const involves = ({ expression }: Occurrence) => {
    if (expression.kind === "subscript") return dottedName(expression.object) === name;
    if (expression.kind !== "call") return false;
    const { callee, arguments: list } = expression;
    const isReceiver = callee.kind === "attribute" && dottedName(callee.object) === name;
    return isReceiver || list.some(({ value, unpack }) => unpack === null && dottedName(value) === name);
  };
  const find = () => {
    const written = new RegExp(
      String.raw`${name}(?:\[[^\n]*\]\s*=[^=]|\s*\.\s*(?:${Object.keys(METHODS).join("|")})\b)|del\s+${name}`,
    );
    const inner = model.search
      .frames(home, written)
      .filter((frame) => frame !== home && !frame.scope.bindings.has(name));
    const changes = inner
      .flatMap((frame) => model.search.expressions(frame, written))
      .filter(({ expression }) => {
        return (
          expression.kind !== "call" ||
          (expression.callee.kind === "attribute" && dottedName(expression.callee.object) === name)
        );
      });
    return [...model.search.expressions(home, name), ...changes].filter(involves);
  };
  return model.remember<readonly Occurrence[]>(home, `changes ${name}`, find, []);
}

/** Returns null when the expression does not mutate the collection. */
function apply(
  contents: Contents,
  name: string,
  change: Occurrence,
  type: Collection["type"],
  model: Model,
): Contents | null {
  const {
    expression,
    step: { statement },
  } = change;
  const edit = new Edit(contents, change, model);
  if (expression.kind === "subscript") {
    if (statement.kind === "del" && statement.values.includes(expression)) return edit.without(expression.index);
    if (statement.kind !== "assign" || !statement.targets.includes(expression) || !statement.value) return null;
    return edit.with(type === "dict" ? expression.index : undefined, statement.value);
  }
  if (expression.kind !== "call") return null;
  const { callee } = expression;
  if (callee.kind === "attribute" && dottedName(callee.object) === name) {
    return Object.hasOwn(METHODS, callee.name) ? (METHODS[callee.name]?.(edit, expression) ?? null) : null;
  }
  if (NON_MUTATING_CALLS.test(dottedName(callee) ?? "")) return null;
  // A callee is assumed to only read a module-level table, but it may modify a collection passed from a function.
  const mayLoseKeys = change.frame.isInFunction && type === "dict" && !model.options.isCautious;
  return mayLoseKeys
    ? partialContents([{ key: () => UNKNOWN, value: () => UNKNOWN }])
    : change.frame.isInFunction
      ? partialContents(contents.entries)
      : null;
}

const argument = (call: Call, index: number) => call.arguments[index]?.value;

const METHODS: Record<string, (edit: Edit, call: Call) => Contents> = {
  append: (edit, call) => edit.with(undefined, argument(call, 0)),
  add: (edit, call) => edit.with(undefined, argument(call, 0)),
  insert: (edit, call) => ({ ...edit.with(undefined, argument(call, 1)), isExact: false }),
  setdefault: (edit, call) => ({ ...edit.with(argument(call, 0), argument(call, 1)), isExact: false }),
  extend: (edit, call) => edit.withAll(call),
  update: (edit, call) => edit.withAll(call),
  pop: (edit, call) => edit.without(argument(call, 0)),
  remove: (edit, call) => edit.without(argument(call, 0)),
  discard: (edit, call) => edit.without(argument(call, 0)),
  popitem: () => partialContents([]),
  clear: () => partialContents([]),
};

class Edit {
  readonly #contents: Contents;
  readonly #place: Place;
  readonly #model: Model;

  constructor(contents: Contents, place: Place, model: Model) {
    this.#contents = contents;
    this.#place = place;
    this.#model = model;
  }

  with(key: Expression | undefined, value: Expression | undefined): Contents {
    const site = this.#site((key ?? value)?.line ?? 0);
    return this.#adding(exactContents([{ key: key && this.#lazy(key), value: this.#lazy(value), site }]));
  }

  withAll({ arguments: list }: Call): Contents {
    const parts = list.map(({ keyword, value, line }): Contents => {
      if (keyword === null) return this.#model.collections.merged(this.#lazy(value)());
      return exactContents([{ key: () => literal(keyword), value: this.#lazy(value), site: this.#site(line) }]);
    });
    return parts.reduce((contents, part) => new Edit(contents, this.#place, this.#model).#adding(part), this.#contents);
  }

  /** If the key is unknown, any entry may have been removed. */
  without(key: Expression | undefined): Contents {
    const gone = onlyString(this.#lazy(key)());
    const { entries } = this.#contents;
    if (this.#model.options.isCautious) return partialContents(entries);
    if (gone === null) return partialContents(entries.filter((entry) => !entry.key));
    return {
      ...this.#contents,
      entries: entries.filter((entry: Entry) => onlyString((entry.key ?? entry.value)()) !== gone),
    };
  }

  #adding(added: Contents): Contents {
    const { entries, isComplete, isExact } = this.#contents;
    return {
      entries: [...entries, ...added.entries],
      isComplete: isComplete && added.isComplete,
      isExact: isExact && added.isExact,
    };
  }

  #lazy(expression: Expression | undefined) {
    return () => (expression ? this.#model.evaluate(expression, this.#place) : UNKNOWN);
  }

  #site(line: number) {
    return { frame: this.#place.frame, at: this.#place.at, line };
  }
}
