// Finds the strings in a Python expression, as far as that is possible without running it:
//
//     BASE = ["click>=8"]
//     extras = {"test": BASE + ["pytest==8.3.2"]}     # "click>=8" and "pytest==8.3.2", under the key "test"

import { limit, limitError } from "../../model/limits.js";
import type { Call, Expression } from "../../python/syntax/tree.js";
import type { PythonScript } from "./python-script.js";

export interface Item {
  /** The literal, or the expression that could not be followed. */
  readonly node: Expression;
  /** Null when the value is computed at run time. */
  readonly text: string | null;
  /** The item's key in the innermost dict that contains it. */
  readonly key?: string | undefined;
  /** The item's key in the outermost dict that contains it. */
  readonly outerKey?: string | undefined;
  /** The item is in a list, a tuple or a set, so it cannot be a fragment of a longer string. */
  readonly listed?: true;
}

/** Calls that pass on the strings in their arguments unchanged. */
const PASS_THROUGH_FUNCTIONS = new Set(["list", "tuple", "set", "frozenset", "sorted", "sum"]);
const PASS_THROUGH_METHODS = new Set(["copy", "values", "strip", "splitlines"]);

export class Literals {
  readonly #script: PythonScript;
  readonly #names = new Map<string, readonly Item[]>();
  #depth = 0;
  #count = 0;

  constructor(script: PythonScript) {
    this.#script = script;
  }

  /** The value of an expression that evaluates to exactly one string, or else null. */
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

  #evaluateAll(nodes: readonly Expression[]): Item[] {
    return nodes.flatMap((node) => this.itemsOf(node));
  }

  /** Null when the expression is computed. */
  #evaluate(node: Expression): readonly Item[] | null {
    switch (node.kind) {
      case "string":
        return [{ node, text: node.value }];
      case "template":
        return this.#concatenate(node, node.parts);
      case "constant":
        return node.text === "None" ? [] : null;
      case "name":
        return this.#evaluateName(node.name, node);
      case "sequence":
        return this.#evaluateAll(node.items).map((item) => ({ ...item, listed: true }));
      case "dict":
        return node.entries.flatMap(({ key, value }) => withKey(this.itemsOf(value), key ? this.textOf(key) : null));
      case "starred":
      case "named":
        return this.itemsOf(node.value);
      case "conditional":
        return this.#evaluateAll([node.value, node.otherwise]);
      case "subscript":
        return this.#evaluateSubscript(node.object, node.index);
      case "operation":
        return this.#evaluateOperation(node, node.operator, node.operands);
      case "call":
        return this.#evaluateCall(node);
      default:
        return null;
    }
  }

  #evaluateName(name: string, node: Expression): readonly Item[] | null {
    const known = this.#names.get(name);
    if (known) return known;
    const bindings = this.#script.bindingsOf(name);
    if (!bindings.some(({ how }) => how === "whole")) return null;
    // In `deps = deps + […]`, the inner name adds nothing to the outer.
    this.#names.set(name, []);
    const items = bindings.flatMap(({ how, value, key }): readonly Item[] => {
      if (how === "opaque") return [{ node, text: null }];
      const found = withKey(this.itemsOf(value), key);
      return how === "part" ? found.map((item) => ({ ...item, listed: true })) : found;
    });
    // A string that is extended with `+=` counts as computed.
    const isExtendedString = bindings.some(({ how }) => how === "part") && items.some(isBareString);
    this.#names.set(name, isExtendedString ? [{ node, text: null }] : items);
    return this.#names.get(name) ?? null;
  }

  #evaluateSubscript(object: Expression, index: Expression): readonly Item[] | null {
    const [items, key] = [this.itemsOf(object), this.textOf(index)];
    if (key === null) return items.some(isBareString) ? null : items;
    const selected = items.filter(
      ({ text, outerKey }) => outerKey === key || (text === null && outerKey === undefined),
    );
    return selected.map((item) => ({ ...item, key: item.key === key ? undefined : item.key, outerKey: undefined }));
  }

  #evaluateOperation(node: Expression, operator: string, operands: readonly Expression[]): readonly Item[] | null {
    if (!["+", "|", "or"].includes(operator)) return null;
    const items = this.#evaluateAll(operands);
    return operator === "+" && items.some(isBareString) ? this.#concatenate(node, operands) : items;
  }

  #concatenate(node: Expression, parts: readonly Expression[]): Item[] | null {
    const texts = parts.map((part) => this.textOf(part));
    const length = texts.reduce((sum, text) => sum + (text?.length ?? Infinity), 0);
    return length > limit("requirementBytes") ? null : [{ node, text: texts.join("") }];
  }

  #evaluateCall({ callee, arguments: given }: Call): readonly Item[] | null {
    const values = given.filter(({ keyword }) => keyword === null).map(({ value }) => value);
    if (callee.kind === "name" && PASS_THROUGH_FUNCTIONS.has(callee.name)) return this.#evaluateAll(values);
    if (callee.kind === "name" && callee.name === "dict")
      return given.flatMap(({ keyword, value }) => withKey(this.itemsOf(value), keyword));
    if (callee.kind !== "attribute" || !PASS_THROUGH_METHODS.has(callee.name) || given.length > 0) return null;
    const items = this.itemsOf(callee.object);
    return callee.name === "splitlines" ? items.map((item) => ({ ...item, listed: true })) : items;
  }
}

function withKey(items: readonly Item[], key: string | null | undefined): readonly Item[] {
  return typeof key === "string" ? items.map((item) => ({ ...item, key: item.key ?? key, outerKey: key })) : items;
}

function isBareString({ text, listed, key }: Item): boolean {
  return text !== null && !listed && key === undefined;
}
