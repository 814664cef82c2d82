// The strings that an expression holds, as far as that can be told without running it:
//
//     BASE = ["click>=8"]
//     extras = {"test": BASE + ["pytest==8.3.2"]}     # "click>=8" and "pytest==8.3.2", under the key "test"

import { limit, limitError } from "../../model/limits.js";
import type { Call, Expression } from "../../python/syntax/tree.js";
import type { PythonScript } from "./python-script.js";

export interface Item {
  /** The literal, or the expression that could not be followed. */
  readonly node: Expression;
  /** Null when it is computed. */
  readonly text: string | null;
  /** Its key in the innermost dict that holds it. */
  readonly key?: string | undefined;
  /** Its key in the outermost one. */
  readonly outerKey?: string | undefined;
  /** It is an item of a list, a tuple or a set, so it cannot be a fragment of a longer string. */
  readonly listed?: true;
}

/** Calls that pass on the strings in their arguments unchanged. */
const COLLECTORS = new Set(["list", "tuple", "set", "frozenset", "sorted", "sum"]);
const KEEPING_METHODS = new Set(["copy", "values", "strip", "splitlines"]);

export class Literals {
  readonly #script: PythonScript;
  readonly #names = new Map<string, readonly Item[]>();
  #depth = 0;
  #count = 0;

  constructor(script: PythonScript) {
    this.#script = script;
  }

  /** The value of an expression that can be only one string. */
  textOf(node: Expression): string | null {
    const [item, other] = this.itemsOf(node);
    return item && !other && !item.listed && item.key === undefined ? item.text : null;
  }

  itemsOf(node: Expression): readonly Item[] {
    this.#depth++;
    const items = (this.#depth <= limit("nestingDepth") && this.#evaluate(node)) || [{ node, text: null }];
    this.#depth--;
    if ((this.#count += items.length) > limit("dependencyFileItems")) throw limitError("dependencyFileItems", "it");
    return items;
  }

  #all(nodes: readonly Expression[]): Item[] {
    return nodes.flatMap((node) => this.itemsOf(node));
  }

  /** Null when the expression is computed. */
  #evaluate(node: Expression): readonly Item[] | null {
    switch (node.kind) {
      case "string":
        return [{ node, text: node.value }];
      case "template":
        return this.#joined(node, node.parts);
      case "constant":
        return node.text === "None" ? [] : null;
      case "name":
        return this.#named(node.name, node);
      case "sequence":
        return this.#all(node.items).map((item) => ({ ...item, listed: true }));
      case "dict":
        return node.entries.flatMap(({ key, value }) => keyed(this.itemsOf(value), key ? this.textOf(key) : null));
      case "starred":
      case "named":
        return this.itemsOf(node.value);
      case "conditional":
        return this.#all([node.value, node.otherwise]);
      case "subscript":
        return this.#selected(node.object, node.index);
      case "operation":
        return this.#combined(node, node.operator, node.operands);
      case "call":
        return this.#called(node);
      default:
        return null;
    }
  }

  #named(name: string, node: Expression): readonly Item[] | null {
    const known = this.#names.get(name);
    if (known) return known;
    const bindings = this.#script.bindingsOf(name);
    if (!bindings.some(({ how }) => how === "whole")) return null;
    // In `deps = deps + […]`, the inner name adds nothing to the outer.
    this.#names.set(name, []);
    const items = bindings.flatMap(({ how, value, key }): readonly Item[] => {
      if (how === "opaque") return [{ node, text: null }];
      const found = keyed(this.itemsOf(value), key);
      return how === "part" ? found.map((item) => ({ ...item, listed: true })) : found;
    });
    // A string that `+=` makes longer is computed.
    const isGrown = bindings.some(({ how }) => how === "part") && items.some(isBareString);
    this.#names.set(name, isGrown ? [{ node, text: null }] : items);
    return this.#names.get(name) ?? null;
  }

  #selected(object: Expression, index: Expression): readonly Item[] | null {
    const [items, key] = [this.itemsOf(object), this.textOf(index)];
    if (key === null) return items.some(isBareString) ? null : items;
    const selected = items.filter(
      ({ text, outerKey }) => outerKey === key || (text === null && outerKey === undefined),
    );
    return selected.map((item) => ({ ...item, key: item.key === key ? undefined : item.key, outerKey: undefined }));
  }

  #combined(node: Expression, operator: string, operands: readonly Expression[]): readonly Item[] | null {
    if (!["+", "|", "or"].includes(operator)) return null;
    const items = this.#all(operands);
    return operator === "+" && items.some(isBareString) ? this.#joined(node, operands) : items;
  }

  #joined(node: Expression, parts: readonly Expression[]): Item[] | null {
    const texts = parts.map((part) => this.textOf(part));
    const length = texts.reduce((sum, text) => sum + (text?.length ?? Infinity), 0);
    return length > limit("requirementBytes") ? null : [{ node, text: texts.join("") }];
  }

  #called({ callee, arguments: given }: Call): readonly Item[] | null {
    const values = given.filter(({ keyword }) => keyword === null).map(({ value }) => value);
    if (callee.kind === "name" && COLLECTORS.has(callee.name)) return this.#all(values);
    if (callee.kind === "name" && callee.name === "dict")
      return given.flatMap(({ keyword, value }) => keyed(this.itemsOf(value), keyword));
    if (callee.kind !== "attribute" || !KEEPING_METHODS.has(callee.name) || given.length > 0) return null;
    const items = this.itemsOf(callee.object);
    return callee.name === "splitlines" ? items.map((item) => ({ ...item, listed: true })) : items;
  }
}

function keyed(items: readonly Item[], key: string | null | undefined): readonly Item[] {
  return typeof key === "string" ? items.map((item) => ({ ...item, key: item.key ?? key, outerKey: key })) : items;
}

function isBareString({ text, listed, key }: Item): boolean {
  return text !== null && !listed && key === undefined;
}
