import { append } from "../../model/group.js";
import type { Block, Call, Expression, Problem, Statement } from "../../python/syntax/tree.js";
import { boundNames, descendants, dottedName, expressionsOf, flatten, isDefinition } from "../../python/syntax/walk.js";

/** One place where a name is assigned a value, or has a value added to it. */
export interface Binding {
  /**
   * `whole`: the value is assigned. `part`: it is added, as by `+=` or `append`. `opaque`: the name depends on it in
   * some other way.
   */
  readonly how: "whole" | "part" | "opaque";
  readonly value: Expression;
  /** For `name["key"] = value`. */
  readonly key?: string | undefined;
}

const ADDING_METHODS = new Set(["append", "extend", "add", "insert", "update", "setdefault"]);

/**
 * What a Python script binds to each name. Scopes and the order of statements are ignored, so a name may hold anything
 * that is ever bound to it. That errs on the side of reading too much.
 */
export class PythonScript {
  readonly expressions: Expression[] = [];
  problem: Problem | null = null;
  readonly #bindings = new Map<string, Binding[]>();
  readonly #calls = new Map<string, Call[]>();
  /** For each parameter name, the functions that have such a parameter. */
  readonly #functionsByParameter = new Map<string, string[]>();
  /** Values that are stored under a fixed key, as in `options["install_requires"] = …`. */
  readonly #valuesByKey = new Map<string, Expression[]>();

  constructor(module: Block) {
    this.#readBlock(module, null);
  }

  bindingsOf(name: string): readonly Binding[] {
    return this.#bindings.get(name) ?? [];
  }

  /** The values given for `word` as a keyword argument, a dict key or an attribute. */
  valuesOf(word: string, callee?: string): Expression[] {
    const calls = callee === undefined ? this.expressions : (this.#calls.get(callee) ?? []);
    const given = calls.flatMap((node): readonly { value: Expression }[] => {
      if (node.kind === "call") return node.arguments.filter(({ keyword }) => keyword === word);
      return node.kind === "dict" ? node.entries.filter(({ key }) => key?.kind === "string" && key.value === word) : [];
    });
    return [...given.map(({ value }) => value), ...(callee === undefined ? (this.#valuesByKey.get(word) ?? []) : [])];
  }

  unpackedInto(callee: string): Expression[] {
    const calls = this.#calls.get(callee) ?? [];
    return calls.flatMap((call) => call.arguments.flatMap(({ unpack, value }) => (unpack === "**" ? value : [])));
  }

  /** These expressions and everything that they depend on, through names, functions and their arguments. */
  inputsOf(roots: readonly Expression[]) {
    const [inputs, names] = [new Set(roots), new Set<string>()];
    const listItems: Expression[] = [];
    // The loop also visits the expressions that it adds to the set.
    for (const input of inputs) {
      for (const node of descendants(input)) {
        if (node.kind === "sequence") node.items.forEach((item) => listItems.push(item));
        if (node.kind === "dict") node.entries.forEach(({ value }) => listItems.push(value));
        if (node.kind !== "name" || names.has(node.name)) continue;
        names.add(node.name);
        for (const { value } of this.bindingsOf(node.name)) inputs.add(value);
        for (const owner of this.#functionsByParameter.get(node.name) ?? [])
          this.#calls.get(owner)?.forEach((call) => inputs.add(call));
      }
    }
    /**
     * The result is the same for code that differs only in layout, in comments, and in the `ignored` items of its
     * lists.
     */
    const fingerprint = (ignored: ReadonlySet<unknown>) =>
      JSON.stringify([...inputs], (key, value: unknown) => {
        if (Array.isArray(value)) return value.filter((item) => !ignored.has(item));
        return key === "line" || ignored.has(value) ? undefined : value;
      });
    return { listItems, fingerprint };
  }

  /** `owner` is the function or class that the block belongs to. Its name is taken to depend on all the code inside. */
  #readBlock(block: Block, owner: string | null): void {
    this.problem ??= block.problem;
    for (const statement of flatten(block.statements)) {
      for (const value of expressionsOf(statement)) {
        if (owner !== null) append(this.#bindings, owner, { how: "opaque", value });
        for (const node of descendants(value)) this.#readExpression(node);
      }
      this.#readStatement(statement);
    }
  }

  #readStatement(statement: Statement): void {
    if (statement.kind === "assign" && statement.value) {
      const how = statement.operator === "=" ? "whole" : /^[+|]=$/.test(statement.operator) ? "part" : "opaque";
      for (const target of statement.targets) this.#bind(target, { how, value: statement.value });
    } else if (statement.kind === "for") {
      this.#bind(statement.target, { how: "opaque", value: statement.iterable });
    } else if (statement.kind === "with") {
      for (const { target, value } of statement.items) if (target) this.#bind(target, { how: "opaque", value });
    } else if (statement.kind === "from") {
      for (const { name, alias, line } of statement.names) {
        const value = { kind: "constant", text: `${statement.module}.${name}`, line } as const;
        append(this.#bindings, alias ?? name, { how: "opaque", value });
      }
    } else if (isDefinition(statement)) {
      const parameters = statement.kind === "def" ? (statement.signature.parse()?.parameters ?? []) : [];
      for (const { name, default: value } of parameters) {
        append(this.#functionsByParameter, name, statement.name);
        if (value) append(this.#bindings, name, { how: "opaque", value });
      }
      this.#readBlock(statement.body.parse(), statement.name);
    }
  }

  #readExpression(node: Expression): void {
    this.expressions.push(node);
    if (node.kind === "named") append(this.#bindings, node.name, { how: "whole", value: node.value });
    if (node.kind !== "call") return;
    const { callee } = node;
    append(this.#calls, dottedName(callee)?.split(".").at(-1) ?? "", node);
    if (callee.kind !== "attribute" || !ADDING_METHODS.has(callee.name)) return;
    const added = /^(?:insert|setdefault)$/.test(callee.name) ? node.arguments.slice(1) : node.arguments;
    for (const { keyword, value } of added)
      this.#bind(callee.object, { how: "part", value, key: keyword ?? undefined });
  }

  #bind(target: Expression, binding: Binding): void {
    if (target.kind === "name") {
      append(this.#bindings, target.name, binding);
    } else if (target.kind === "subscript" || target.kind === "attribute") {
      const key =
        target.kind === "attribute" ? target.name : target.index.kind === "string" ? target.index.value : undefined;
      if (key !== undefined) append(this.#valuesByKey, key, binding.value);
      this.#bind(target.object, { ...binding, how: binding.how === "opaque" ? "opaque" : "part", key });
    } else if (target.kind === "call" && target.callee.kind === "attribute") {
      // As in `extras.setdefault("test", []).append(…)`.
      const [index] = target.arguments.map(({ value }) => value);
      if (index) this.#bind({ kind: "subscript", object: target.callee.object, index, line: target.line }, binding);
    } else {
      for (const name of boundNames(target)) append(this.#bindings, name, { ...binding, how: "opaque" });
    }
  }
}
